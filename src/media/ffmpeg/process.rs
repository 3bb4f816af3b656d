//! Running `ffmpeg` and `ffprobe` so that no child outlives its owner.

use std::{
    ffi::{OsStr, OsString},
    io::{self, BufRead, BufReader, Read},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, Weak},
    thread::{self, JoinHandle},
};

use super::complaints::Complaint;
use crate::media::{MediaError, system};

/// A damaged file can draw a complaint for every block. The first ones hold the cause.
const MOST_COMPLAINTS: usize = 256;

/// A command line. No shell sees it.
pub(super) struct Invocation {
    program: &'static str,
    command: Command,
}

impl Invocation {
    pub fn ffmpeg() -> Self {
        Self::new("ffmpeg").words("-nostdin -nostats -y")
    }

    pub fn ffprobe() -> Self {
        Self::new("ffprobe").words("-of json")
    }

    fn new(program: &'static str) -> Self {
        let mut command = Command::new(program);
        command
            .env("AV_LOG_FORCE_NOCOLOR", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Self { program, command }.words("-hide_banner -loglevel repeat+level+warning")
    }

    /// Adds our own arguments, split at spaces. Users' text never comes this way.
    pub fn words(self, words: impl AsRef<str>) -> Self {
        self.args(words.as_ref().split_whitespace())
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Adds a file's name, with the prefix that stops it being taken for a URL or an option.
    pub fn file(self, path: &Path) -> Self {
        let mut argument = OsString::from("file:");
        argument.push(path);
        self.args([argument])
    }

    /// Adds an input, which may not refer to anything but other files.
    pub fn input(self, path: &Path) -> Self {
        self.words("-protocol_whitelist file -i").file(path)
    }

    /// `name` is the file that messages speak of.
    pub fn spawn(mut self, name: &str) -> Result<Process, MediaError> {
        log::debug!("{:?}", self.command);
        let mut child: Child = self.command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => MediaError::NoFfmpeg(self.program),
            _ => MediaError::Ffmpeg { name: name.to_owned(), reason: format!("{}: {error}", self.program) },
        })?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (stdout, stderr) = stdout.zip(stderr).expect("both were piped");
        system::widen_pipe(&stdout);
        stdin.iter().for_each(system::widen_pipe);

        let complaints: Arc<Mutex<Vec<Complaint>>> = Arc::default();
        let heard = Arc::clone(&complaints);
        let listener = thread::spawn(move || {
            for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line);
                log::debug!("{line}");
                let mut heard = lock(&heard);
                let complaint = Complaint::parse(&line).filter(|new| !heard.contains(new));
                if heard.len() < MOST_COMPLAINTS {
                    heard.extend(complaint);
                }
            }
        });
        let stdout = BufReader::new(stdout);
        Ok(Process {
            name: name.to_owned(),
            child: Arc::new(Mutex::new(child)),
            stdin,
            stdout,
            complaints,
            listener: Some(listener),
        })
    }

    /// Runs to the end, and returns what was printed.
    pub fn output(self, name: &str) -> Result<Vec<u8>, MediaError> {
        let mut process: Process = self.spawn(name)?;
        let mut output: Vec<u8> = Vec::new();
        process.stdout.read_to_end(&mut output).map_err(|error| MediaError::read(name, error))?;
        process.wait().map(|()| output)
    }
}

/// A running child, which is killed when this is dropped.
pub(super) struct Process {
    name: String,
    child: Arc<Mutex<Child>>,
    pub stdin: Option<ChildStdin>,
    pub stdout: BufReader<ChildStdout>,
    complaints: Arc<Mutex<Vec<Complaint>>>,
    listener: Option<JoinHandle<()>>,
}

impl Process {
    /// What it has complained of since the last call.
    pub fn take_complaints(&self) -> Vec<Complaint> {
        std::mem::take(&mut lock(&self.complaints))
    }

    /// Closes its input and lets it end. If it fails, the error holds its complaints.
    pub fn wait(&mut self) -> Result<(), MediaError> {
        self.stdin = None;
        let status = lock(&self.child).wait().map_err(|error| self.failure(error.to_string()))?;
        self.listener.take().map(JoinHandle::join);
        if status.success() {
            return Ok(());
        }
        let complaints: Vec<Complaint> = self.take_complaints();
        Err(self.failure(Complaint::summary(&complaints).unwrap_or_else(|| format!("it stopped ({status})"))))
    }

    pub fn failure(&self, reason: String) -> MediaError {
        MediaError::Ffmpeg { name: self.name.clone(), reason }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        let _ = lock(&self.child).kill();
        let _ = lock(&self.child).wait();
    }
}

/// Lets one thread kill the child on whose pipe another is blocked.
#[derive(Default)]
pub(super) struct Leash(Mutex<Held>);

#[derive(Default)]
struct Held {
    child: Weak<Mutex<Child>>,
    pulled: bool,
}

impl Leash {
    /// Holds this child instead of the last. It is killed at once if the leash has been pulled.
    pub fn hold(&self, process: &Process) {
        let mut held = lock(&self.0);
        held.child = Arc::downgrade(&process.child);
        if held.pulled {
            let _ = lock(&process.child).kill();
        }
    }

    pub fn pull(&self) {
        let mut held = lock(&self.0);
        held.pulled = true;
        if let Some(child) = held.child.upgrade() {
            let _ = lock(&child).kill();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics with these locks")
}
