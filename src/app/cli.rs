//! The subcommands of `afterimage`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, Parser};

use super::{describe, exit, play, render, trace};

const EXAMPLES: &str = "\
Examples:
  afterimage play -e onion-skin
  afterimage play scene:arena -e velocity-blur:shutter=180 --split
  afterimage render clip.mp4 -e motion-blur:frames=16,weights=gaussian -e channel-delay -o out.mp4
  afterimage render game-240fps.mkv --fps 60 -o smooth.mp4
  afterimage effects channel-delay";

/// Effects that remember past frames, on Vulkan: onion skin, motion blur, channel delay and more.
#[derive(Parser)]
#[command(name = "afterimage", version, after_help = EXAMPLES)]
enum Command {
    /// Play in a window, with controls for every effect
    Play(play::Options),
    /// Render to a file or a pipe; needs no display
    Render(Box<render::Options>),
    /// Show the barriers and semaphores of the frame loop, or break one and see what validation says
    Trace(Box<trace::Options>),
    /// List the effects, or one effect's parameters, ranges, defaults and presets
    Effects {
        /// The effect to describe
        name: Option<String>,
    },
    /// List the Vulkan devices, and why one cannot be used
    Devices,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// The `afterimage` program.
pub fn main() -> ExitCode {
    exit::run(|| {
        match Command::parse() {
            Command::Play(options) => play::run(&options)?,
            Command::Render(options) => render::run(&options)?,
            Command::Trace(options) => return trace::run(&options),
            Command::Effects { name } => print(describe::effects(name.as_deref())?)?,
            Command::Devices => print(describe::devices()?)?,
            Command::Completions { shell } => {
                let mut script: Vec<u8> = Vec::new();
                clap_complete::generate(shell, &mut Command::command(), "afterimage", &mut script);
                print(script)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// Unlike `print!`, this does not panic when the reader has gone.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    Ok(io::stdout().write_all(text.as_ref())?)
}
