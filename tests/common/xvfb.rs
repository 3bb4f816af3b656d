//! An X server of a test's own.

use std::{
    io::{self, BufRead, BufReader},
    process::{Child, Command, Stdio},
};

pub const SCREEN: [u32; 2] = [1280, 800];

/// A process that does not outlive its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Returns the server and the value of `DISPLAY` for it.
pub fn start() -> io::Result<(Process, String)> {
    let screen: String = format!("{}x{}x24", SCREEN[0], SCREEN[1]);
    // It finds a free display and prints its number. Keys do not repeat, however late they are released.
    let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r", "-screen", "0", &screen];
    let mut xvfb =
        Process(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let mut number = String::new();
    BufReader::new(xvfb.0.stdout.take().unwrap()).read_line(&mut number)?;
    Ok((xvfb, format!(":{}", number.trim())))
}
