//! Children, signals, full disks and job schedulers.

use std::{
    env, fs,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command, Output, Stdio},
    thread,
    time::Duration,
};

use crate::support::{AFTERIMAGE, Folder, assert_close, assert_fails, counter, pattern, succeed};

fn path_with(folder: &Path) -> String {
    format!("{}:{}", folder.display(), env::var("PATH").unwrap())
}

/// A long render whose FFmpeg children note their process ids.
struct Watched {
    notes: Folder,
    child: Child,
}

impl Watched {
    /// Returns once the decoder and the encoder are both running.
    fn start(folder: &Folder, output: &str) -> Self {
        folder.ffmpeg("-f lavfi -i testsrc=s=64x48:r=1:d=1000 -pix_fmt yuv420p -preset ultrafast in.mp4");
        let notes = Folder::new();
        notes.write("ffmpeg", "#!/bin/sh\necho $$ >> \"${0%/*}/ids\"\nPATH=${PATH#*:}\nexec ffmpeg \"$@\"\n");
        notes.write("ids", "");
        fs::set_permissions(notes.path("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = folder.afterimage(&format!("in.mp4 --fps 1000 -y -o {output}"));
        let child = command.env("PATH", path_with(&notes.path(""))).stderr(Stdio::piped()).spawn().unwrap();
        let mut watched = Self { notes, child };
        while watched.children().len() < 2 {
            assert_eq!(watched.child.try_wait().unwrap(), None, "it ended early");
            thread::sleep(Duration::from_millis(20));
        }
        watched
    }

    /// The decoder, then the encoder.
    fn children(&self) -> Vec<String> {
        String::from_utf8(self.notes.read("ids")).unwrap().lines().map(str::to_owned).collect()
    }

    /// Waits for the end, and checks that no child is left.
    fn end(self) -> Output {
        let children: Vec<String> = self.children();
        let output: Output = self.child.wait_with_output().unwrap();
        assert!(!children.iter().any(|id| signal("0", id)), "a child is left");
        output
    }
}

fn signal(name: &str, id: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).output().unwrap().status.success()
}

#[test]
fn an_interrupted_run_leaves_no_child_and_the_old_output() {
    // A terminal's Ctrl-C reaches the children too; a scheduler's signal may not.
    for (name, children_too, output) in
        [("INT", true, "out.mp4"), ("INT", false, "out.gif"), ("TERM", false, "out.mkv")]
    {
        let folder = Folder::new();
        folder.write(output, "old");
        let run = Watched::start(&folder, output);
        assert!(signal(name, &run.child.id().to_string()));
        for id in run.children().iter().filter(|_| children_too) {
            signal(name, id);
        }
        assert!(!run.end().status.success());
        assert_eq!(folder.list("."), ["in.mp4", output]);
        assert_eq!(folder.read(output), b"old");
    }
}

#[test]
fn an_interrupt_gets_through_to_children_that_have_stalled() {
    let folder = Folder::new();
    let run = Watched::start(&folder, "out.mp4");
    assert!(signal("STOP", &run.children()[1]));
    // Let the pipe fill. The result is the same if it has not.
    thread::sleep(Duration::from_secs(2));
    assert!(signal("STOP", &run.children()[0]) && signal("TERM", &run.child.id().to_string()));
    assert_fails(&run.end(), 1, "interrupted");
    assert_eq!(folder.list("."), ["in.mp4"]);
}

#[test]
fn an_encoder_that_is_killed_fails_the_run() {
    let folder = Folder::new();
    let run = Watched::start(&folder, "out.mp4");
    assert!(signal("KILL", &run.children()[1]));
    assert_fails(&run.end(), 1, "SIGKILL");
    assert_eq!(folder.list("."), ["in.mp4"]);
}

#[test]
fn an_encoder_that_gives_up_is_quoted() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 3)));
    folder.refuses("in.y4m --encoder-args '-c:v nonesuch' -o out.mp4", 1, "Unknown encoder 'nonesuch'");
    folder.refuses("in.y4m --encoder-args '-c:v libx264' -o out.webm", 1, "WebM");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} in.y4m", counter("25", 3)));
    for output in ["out.y4m", "out.png", "out.mp4", "out.mkv", "out.webm"] {
        std::os::unix::fs::symlink("/dev/full", folder.path(output)).unwrap();
        folder.refuses(&format!("in.y4m -y -o {output}"), 1, "No space left");
    }
}

#[test]
fn running_out_of_room_part_way_leaves_nothing() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{},format=yuv420p,noise=alls=100:allf=t in.y4m", pattern("256x256", 8)));
    for output in ["out.y4m", "out.mkv", "out.gif", "out/%d.png"] {
        let script: &str = "-c 'trap \"\" XFSZ; ulimit -f 100; exec \"$0\" \"$@\"'";
        let mut command = folder.command("sh", script);
        command.args([AFTERIMAGE, "render", "in.y4m", "-o", output]).env("MESA_SHADER_CACHE_DISABLE", "true");
        assert_fails(&command.output().unwrap(), 1, "File too large");
        assert_eq!(folder.list("."), ["in.y4m"]);
    }
}

#[test]
fn the_documented_parallel_recipe_equals_a_whole_run() {
    if Command::new("parallel").arg("--version").output().is_err() {
        assert!(env::var_os("CI").is_none(), "GNU parallel is missing");
        eprintln!("skipped: GNU parallel is missing");
        return;
    }
    let blocks =
        include_str!("../../docs/video.md").split("```sh\n").filter_map(|rest| rest.split("```").next());
    let recipe: &str = blocks.skip(1).find(|block| block.contains("parallel ")).expect("the recipe");
    assert!(recipe.contains("part=1800"));

    let folder = Folder::new();
    let late: &str = "-vf setpts=PTS+6 -fps_mode passthrough";
    folder
        .ffmpeg(&format!("{} -f lavfi -i sine=d=2.5 {late} -crf 5 -g 10 in.mp4", counter("30000/1001", 70)));
    let mut bash = folder.command("bash", "-euo pipefail -c");
    let binaries: &Path = Path::new(AFTERIMAGE).parent().unwrap();
    succeed(
        bash.arg(recipe.replace("part=1800", "part=25"))
            .env("PATH", path_with(binaries))
            .env("HOME", folder.path("")),
    );

    folder.render("in.mp4 -e motion-blur:frames=8 -o whole.mp4");
    assert_close(&folder.bytes("out.mp4"), &folder.bytes("whole.mp4"), 2.0, "frames");
    assert_close(&folder.times("out.mp4"), &folder.times("whole.mp4"), 0.002, "times");
    let sound = |file: &str| folder.ffmpeg(&format!("-i {file} -map 0:a -f s16le -"));
    assert!(sound("out.mp4") == sound("in.mp4"));
}
