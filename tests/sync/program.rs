//! Runs `afterimage trace`.

use std::{
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;

use crate::xvfb::{self, Process};

/// The program, with a display of its own or with none.
#[derive(Default)]
pub struct Program(Option<(Process, String)>);

impl Program {
    /// Nothing, if there is no Xvfb or the device cannot present to it.
    pub fn with_display() -> Option<Self> {
        let program = Self(Some(xvfb::start().ok()?));
        program.command("--window --frames 1").output().ok()?.status.success().then_some(program)
    }

    pub fn command(&self, words: &str) -> Command {
        // A test that has been copied elsewhere finds the program beside itself.
        let built = Some(PathBuf::from(env!("CARGO_BIN_EXE_afterimage"))).filter(|path| path.exists());
        let mut command =
            Command::new(built.unwrap_or(std::env::current_exe().unwrap().with_file_name("afterimage")));
        command.arg("trace").args(words.split_whitespace());
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").env_remove("DISPLAY");
        command.envs(self.0.as_ref().map(|(_, display)| ("DISPLAY", display)));
        command
    }

    /// What a run that must succeed prints.
    pub fn text(&self, words: &str) -> String {
        succeed(&mut self.command(words))
    }

    pub fn timeline(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --format json"))).unwrap()
    }

    /// Whether a run with `--break` shows a hazard. Its exit code and its report must agree.
    pub fn breaks(&self, words: &str) -> bool {
        let Output { status, stdout, stderr } = self.command(words).output().unwrap();
        let reported: bool = String::from_utf8_lossy(&stdout).contains("[SYNC-HAZARD-");
        assert_eq!(
            status.code(),
            Some(if reported { 0 } else { 3 }),
            "{words}: {}",
            String::from_utf8_lossy(&stderr)
        );
        reported
    }
}

pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

pub fn frames(timeline: &Value) -> &[Value] {
    timeline["frames"].as_array().unwrap()
}

pub fn events(frame: &Value) -> &[Value] {
    frame["events"].as_array().unwrap()
}

pub fn barriers(timeline: &Value) -> impl Iterator<Item = &Value> {
    frames(timeline).iter().flat_map(events).filter(|event| event["event"] == "barrier")
}
