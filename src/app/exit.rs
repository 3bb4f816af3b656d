//! How a run ends: its messages, its exit code and Ctrl-C.

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Result, ensure};

use crate::{Error, media::MediaError};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Something that the command line alone shows to be wrong.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Usage(pub(super) String);

impl Usage {
    pub(super) fn of(message: impl ToString) -> Self {
        Self(message.to_string())
    }
}

/// Runs a program with its messages on standard error, and turns the outcome into an exit code.
pub(super) fn run(program: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
    env_logger::Builder::new()
        .filter_module("afterimage", log::LevelFilter::Info)
        .format(|out, record| writeln!(out, "afterimage: {}", record.args()))
        .init();
    program().unwrap_or_else(|error| {
        let closed_pipe: bool = matches!(error.downcast_ref(), Some(MediaError::PipeClosed))
            || error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe);
        if closed_pipe {
            return ExitCode::SUCCESS;
        }
        log::error!("{error:#}");
        let usage: bool = error.is::<Usage>() || matches!(error.downcast_ref(), Some(Error::Parameter(_)));
        ExitCode::from(if usage { 2 } else { 1 })
    })
}

/// Turns Ctrl-C and termination into an error from [`check_interrupt`], so that outputs and child
/// processes are cleaned up on the way out.
pub(super) fn catch_interrupts() -> Result<()> {
    Ok(ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?)
}

pub(super) fn check_interrupt() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}
