//! A scratch folder in which to run `afterimage` and FFmpeg.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output, Stdio},
};

use tempfile::TempDir;

pub const AFTERIMAGE: &str = env!("CARGO_BIN_EXE_afterimage");
pub const LOSSLESS: &str = "--encoder-args '-c:v ffv1'";

/// FFmpeg arguments for a moving, colourful picture.
pub fn pattern(size: &str, frames: u32) -> String {
    format!("-f lavfi -i testsrc=s={size}:r=25,trim=end_frame={frames}")
}

/// FFmpeg arguments for two frames of one `RRGGBB` or `RRGGBBAA` colour.
pub fn flat(size: &str, colour: &str) -> String {
    format!("-f lavfi -i color=0x{colour}:s={size}:r=25:d=0.08,format=rgba")
}

/// FFmpeg arguments for gray frames whose level is their number: see [`Folder::numbers`].
pub fn counter(rate: &str, frames: u32) -> String {
    format!("-f lavfi -i 'nullsrc=s=32x16:r={rate},trim=end_frame={frames},geq=20+4*mod(N\\,50):128:128'")
}

/// The numbers that [`counter`] gives these frames.
pub fn counted(frames: impl IntoIterator<Item = u32>) -> Vec<u32> {
    frames.into_iter().map(|frame| frame % 50).collect()
}

pub fn words(line: &str) -> Vec<String> {
    shlex::split(line).expect("balanced quotes")
}

pub fn succeed(command: &mut Command) -> Output {
    let output: Output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, messages(&output));
    output
}

pub fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
pub fn assert_fails(output: &Output, code: i32, cause: &str) {
    let said: String = messages(output);
    assert_eq!(output.status.code(), Some(code), "{said}");
    assert!(said.contains(cause), "{cause:?} is not in: {said}");
}

#[track_caller]
pub fn assert_close<T: Copy + Into<f64>>(actual: &[T], expected: &[T], tolerance: f64, case: &str) {
    assert!(
        !expected.is_empty() && actual.len() == expected.len(),
        "{case}: {} of {}",
        actual.len(),
        expected.len()
    );
    for (at, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let (actual, expected): (f64, f64) = (actual.into(), expected.into());
        assert!((actual - expected).abs() <= tolerance, "{case}: value {at} is {actual}, not {expected}");
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The names in a folder, hidden ones too, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words(arguments)).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn afterimage(&self, arguments: &str) -> Command {
        self.command(AFTERIMAGE, &format!("render --validate {arguments}"))
    }

    /// Renders, and returns the messages.
    pub fn render(&self, arguments: &str) -> String {
        messages(&succeed(&mut self.afterimage(arguments)))
    }

    /// Checks that a render fails for this cause and leaves nothing behind.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32, cause: &str) {
        let before: Vec<String> = self.list(".");
        assert_fails(&self.afterimage(arguments).output().unwrap(), code, cause);
        assert_eq!(self.list("."), before, "{arguments}");
    }

    pub fn ffmpeg(&self, arguments: &str) -> Vec<u8> {
        succeed(&mut self.command("ffmpeg", &format!("-v error -y {arguments}"))).stdout
    }

    /// The values of `entries`, such as `stream=width,height`, in `ffprobe`'s order and joined by spaces.
    pub fn probe(&self, file: &str, streams: &str, entries: &str) -> String {
        let arguments =
            format!("-v error -select_streams {streams} -show_entries {entries} -of default=nw=1:nk=1");
        let values: Vec<u8> = succeed(self.command("ffprobe", &arguments).arg(format!("file:{file}"))).stdout;
        String::from_utf8(values).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Values of the video stream.
    pub fn stream(&self, file: &str, entries: &str) -> String {
        self.probe(file, "v", &format!("stream={entries}"))
    }

    /// Every frame, each once, after these filters.
    pub fn decode(&self, file: &str, filters: &str) -> Vec<u8> {
        self.ffmpeg(&format!("-i {file} -map 0:V:0 -fps_mode passthrough -vf {filters} -f rawvideo -"))
    }

    /// Every frame as it is stored.
    pub fn bytes(&self, file: &str) -> Vec<u8> {
        self.decode(file, "null")
    }

    /// Every frame as it is stored, if samples have more than 8 bits.
    pub fn deep_samples(&self, file: &str) -> Vec<u16> {
        self.bytes(file).as_chunks().0.iter().map(|&sample| u16::from_le_bytes(sample)).collect()
    }

    /// The first pixel as RGB, by the file's own tags.
    pub fn colour(&self, file: &str) -> Vec<u8> {
        self.decode(file, "scale=flags=accurate_rnd+full_chroma_int,format=rgb24")[..3].to_vec()
    }

    /// Which frame of [`counter`] each frame shows.
    pub fn numbers(&self, file: &str) -> Vec<u32> {
        let samples: Vec<u8> = self.decode(file, "crop=2:2,format=yuv420p");
        samples.chunks(6).map(|frame| (u32::from(frame[0]).saturating_sub(18)) / 4).collect()
    }

    /// When each frame is shown, in seconds from the file's start.
    pub fn times(&self, file: &str) -> Vec<f64> {
        let start: f64 = self.probe(file, "v", "format=start_time").parse().unwrap();
        let times: String = self.probe(file, "V:0", "frame=best_effort_timestamp_time");
        times.split(' ').map(|time| time.parse::<f64>().unwrap() - start).collect()
    }
}
