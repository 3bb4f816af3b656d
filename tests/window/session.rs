//! One run of the program, and waiting for it to show something.

use std::{
    fs::{self, File},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{
    desktop::{Desktop, eventually, spawn},
    screenshot::{Rgb, Screenshot},
    xvfb::Process,
};

pub const AFTERIMAGE: &str = env!("CARGO_BIN_EXE_afterimage");

/// With a small input the picture gets 800×450 pixels, right of the sidebar.
pub const SIDEBAR: u32 = 328;
pub const MIDDLE: [u32; 2] = [SIDEBAR + 400, 225];
pub const BACKDROP: Rgb = [9, 10, 13];
/// The border of a message that says why something was not done.
pub const PROBLEM: Rgb = [255, 118, 118];

/// So slow a rate that the picture changes only when a test asks for the next frame.
pub const BY_HAND: &str = "1:1000";

pub struct Session<'a> {
    pub desktop: &'a Desktop,
    pub process: Process,
}

/// Y4M of 64×36 frames that are each one gray, without a header.
pub fn gray_frames(grays: &[u8]) -> Vec<u8> {
    grays.iter().flat_map(|&gray| [&b"FRAME\n"[..], &[gray; 64 * 36]].concat()).collect()
}

/// `tags` follow the rate.
pub fn gray_clip(tags: &str, grays: &[u8]) -> Vec<u8> {
    [format!("YUV4MPEG2 W64 H36 Cmono XCOLORRANGE=FULL F{tags}\n").into_bytes(), gray_frames(grays)].concat()
}

impl Desktop {
    pub fn write_clip(&self, name: &str, tags: &str, grays: &[u8]) {
        fs::write(self.path(name), gray_clip(tags, grays)).unwrap();
    }

    /// `afterimage play`.
    pub fn play(&self, arguments: &str) -> Session<'_> {
        self.run(self.command(AFTERIMAGE).arg("play").args(arguments.split_whitespace()))
    }

    pub fn run(&self, command: &mut Command) -> Session<'_> {
        // The window of an earlier run must not be taken for this one's.
        eventually(|| self.has_no_client().then_some(())).unwrap();
        let log = File::create(self.path("messages")).unwrap();
        Session {
            desktop: self,
            process: spawn(command.args(["--validate", "--stats"]).stdin(Stdio::piped()).stderr(log)),
        }
    }

    /// Runs a `render` command as a shell would, and loads the PNG that it names last.
    pub fn render(&self, line: &str) -> Screenshot {
        let words: Vec<String> = shlex::split(line).unwrap();
        let output = self.command(AFTERIMAGE).args(&words[1..]).arg("-y").output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        Screenshot::load(&self.path(words.iter().rfind(|word| word.ends_with(".png")).unwrap())).unwrap()
    }
}

impl Session<'_> {
    pub fn messages(&self) -> String {
        fs::read_to_string(self.desktop.path("messages")).unwrap()
    }

    /// Waits for `attempt` to give a result. A failure leaves a picture of the window.
    #[track_caller]
    pub fn wait<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        let has_exited = || self.status()[0] == "Z";
        let Some(result) =
            eventually(|| attempt().map(Some).or_else(|| has_exited().then_some(None))).flatten()
        else {
            let name: String = thread::current().name().unwrap_or_default().replace("::", "-");
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name + ".png");
            self.screenshot().unwrap_or_default().save(&path);
            panic!("never came: {what}\nsee {}\n{}", path.display(), self.messages());
        };
        result
    }

    #[track_caller]
    pub fn window(&self) -> u32 {
        self.wait("a window", || self.desktop.focused_window())
    }

    pub fn screenshot(&self) -> Option<Screenshot> {
        self.desktop.screenshot(self.desktop.focused_window()?)
    }

    #[track_caller]
    pub fn see(&self, what: &str, wanted: impl Fn(&Screenshot) -> bool) -> Screenshot {
        self.wait(what, || self.screenshot().filter(&wanted))
    }

    #[track_caller]
    pub fn see_gray(&self, gray: u8) -> Screenshot {
        self.see(&format!("a picture of gray {gray}"), |screen| screen.shows(MIDDLE, [gray; 3]))
    }

    #[track_caller]
    pub fn see_title(&self, title: &str) {
        let window: u32 = self.window();
        self.wait(title, || (self.desktop.title(window) == title).then_some(()));
    }

    /// Waits for a message both in the window and on standard error.
    #[track_caller]
    pub fn see_refusal(&self, text: &str) {
        self.wait(text, || self.messages().contains(text).then_some(()));
        self.see(text, |screen| screen.count(SIDEBAR + 20..SIDEBAR + 120, 300..450, PROBLEM) >= 100);
    }

    /// Presses keys in turn, by their X11 names.
    pub fn press(&self, keys: &str) {
        self.window();
        self.desktop.xdotool(&format!("key {keys}"));
    }

    /// Steps through frames that must show these grays. The player is paused.
    #[track_caller]
    pub fn step_through(&self, grays: &[u8]) {
        for &gray in grays {
            self.press("n");
            self.see_gray(gray);
        }
    }

    pub fn point(&self, [x, y]: [u32; 2], then: &str) {
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y} {then}", self.window()));
    }

    pub fn click(&self, at: [u32; 2]) {
        self.point(at, "click 1");
    }

    /// Copies the command until it has `part`.
    #[track_caller]
    pub fn command_with(&self, part: &str) -> String {
        self.wait(&format!("a command with {part}"), || {
            self.press("c");
            Some(self.desktop.clipboard()).filter(|command| command.contains(part))
        })
    }

    /// The process's state, and its time in user and in kernel mode.
    fn status(&self) -> [String; 3] {
        let status: String = fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        let fields: Vec<&str> = status.rsplit(") ").next().unwrap().split(' ').collect();
        [0, 11, 12].map(|index| fields[index].to_owned())
    }

    /// Waits for half a second in which the program uses no processor time at all.
    #[track_caller]
    pub fn see_idle(&self) {
        self.wait("rest", || {
            let before: [String; 3] = self.status();
            thread::sleep(Duration::from_millis(500));
            (before[0] == "S" && self.status() == before).then_some(())
        });
    }

    /// Waits for the program to end with `code` and with nothing from validation, and returns its messages.
    #[track_caller]
    pub fn ends_with(mut self, code: i32) -> String {
        let status = eventually(|| self.process.0.try_wait().unwrap());
        let messages: String = self.messages();
        assert_eq!(status.and_then(|status| status.code()), Some(code), "{messages}");
        assert!(!messages.contains("validation made") && !messages.contains("panicked"), "{messages}");
        assert!(!messages.contains("is old") || std::env::var_os("CI").is_none(), "{messages}");
        messages
    }

    #[track_caller]
    pub fn quit(self) -> String {
        self.press("q");
        self.ends_with(0)
    }
}

/// The number that `--stats` prints before `what`.
#[track_caller]
pub fn figure(messages: &str, what: &str) -> f64 {
    let before: &str = messages.split_once(what).unwrap_or_else(|| panic!("no {what} in {messages}")).0;
    before.split_whitespace().next_back().unwrap().parse().unwrap()
}
