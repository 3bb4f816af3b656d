//! Runs and times whole processes.

use std::{
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

/// A job runs three times, unless it has used this much by then.
const ENOUGH_TIME: Duration = Duration::from_secs(7);

/// Runs commands with each one's output piped to the next. Returns the last one's, if it is wanted.
pub fn run(commands: impl IntoIterator<Item = Command>, keep_output: bool) -> Result<Vec<u8>> {
    let mut children: Vec<Child> = Vec::new();
    let mut commands = commands.into_iter().peekable();
    while let Some(mut command) = commands.next() {
        let input =
            children.last_mut().and_then(|child| child.stdout.take()).map_or(Stdio::null(), Stdio::from);
        let output = if keep_output || commands.peek().is_some() { Stdio::piped() } else { Stdio::null() };
        let child = command.stdin(input).stdout(output).stderr(Stdio::piped()).spawn();
        children.push(child.with_context(|| format!("cannot run {}", command.get_program().display()))?);
    }
    let outputs = children.into_iter().rev().map(Child::wait_with_output).collect::<Result<Vec<_>, _>>()?;
    if let Some(failed) = outputs.iter().find(|output| !output.status.success()) {
        let messages = String::from_utf8_lossy(&failed.stderr);
        let cause = messages.lines().find(|line| line.starts_with("error")).or(messages.lines().next());
        // FFmpeg starts a line with its source and an address.
        bail!("{}", cause.and_then(|line| line.rsplit("] ").next()).unwrap_or("it crashed"));
    }
    Ok(outputs.into_iter().next().map(|output| output.stdout).unwrap_or_default())
}

/// Input frames a second in the fastest run.
pub fn speed(frames: u32, commands: impl Fn() -> Vec<Command>) -> Result<f64> {
    let mut times: Vec<Duration> = Vec::new();
    while times.len() < 3 && times.iter().sum::<Duration>() < ENOUGH_TIME {
        let start = Instant::now();
        run(commands(), false)?;
        times.push(start.elapsed());
    }
    Ok(f64::from(frames) / times.iter().min().context("no run")?.as_secs_f64())
}
