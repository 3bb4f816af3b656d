//! Footage: its rate and shape, looping, seeking, pipes and dropped files.

use std::{fs, io::Write};

use crate::{
    desktop::{Desktop, Server},
    session::{BACKDROP, BY_HAND, MIDDLE, SIDEBAR, figure, gray_clip, gray_frames},
};

/// The two ends of the seek bar.
const START: [u32; 2] = [616, 475];
const END: [u32; 2] = [866, 475];

#[test]
fn a_file_seeks_and_loops_with_a_fresh_history() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("ramp.y4m", "1:1", &(0..40).map(|frame| 40 + 4 * frame).collect::<Vec<u8>>());
    let encode = ["-v", "error", "-i", "ramp.y4m", "-c:v", "ffv1", "ramp.mkv"];
    assert!(desktop.command("ffmpeg").args(encode).status().expect("cannot run ffmpeg").success());
    for file in ["ramp.y4m", "ramp.mkv"] {
        let session = desktop.play(&format!("{file} --light encoded -e motion-blur:frames=2"));
        session.press("space");
        session.see_title(&format!("afterimage: {file} (paused)"));
        session.see_idle();
        session.click(END);
        session.see_gray(196);
        session.step_through(&[40, 42]);
        session.press("Right Right");
        session.see_gray(84);
        session.step_through(&[86]);
        session.press("Left");
        session.see_gray(68);
        session.click(START);
        session.see_gray(40);
        session.quit();
    }
}

#[test]
fn blended_frames_are_right_after_a_seek() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("ramp.y4m", "1:500", &[20, 40, 60, 80, 100, 120]);
    let session = desktop.play("ramp.y4m --light encoded --fps 1/1000");
    session.see_gray(30);
    session.press("space");
    session.click(END);
    session.see_gray(110);
    session.step_through(&[30, 70]);
    session.quit();
}

#[test]
fn frames_counts_through_loops() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("short.y4m", "30:1", &[40, 80, 120]);
    let messages: String = desktop.play("short.y4m --frames 10").ends_with(0);
    assert_eq!(figure(&messages, "frames in") + figure(&messages, "frames dropped"), 10.0, "{messages}");
    assert!(desktop.play("short.y4m --start 3").ends_with(1).contains("past the end"));
    let whole: Vec<u8> = gray_clip("30:1", &[40, 80, 120]);
    fs::write(desktop.path("cut.y4m"), &whole[..whole.len() - 9]).unwrap();
    assert!(desktop.play("cut.y4m").ends_with(1).contains("cut.y4m"));
}

#[test]
fn a_half_life_is_the_same_time_at_any_rate() {
    let desktop = Desktop::start(Server::X11);
    for (rate, frames) in [("1:1000", 1), ("1:250", 4)] {
        desktop.write_clip("flash.y4m", rate, &[255, 0, 0, 0, 0]);
        let session = desktop.play(&format!("flash.y4m -e onion-skin:half-life=1000 --start {frames}"));
        session.see_gray(188);
        session.quit();
    }
}

#[test]
fn a_pipe_drops_frames_rather_than_fall_behind() {
    let desktop = Desktop::start(Server::X11);
    let mut session = desktop.play("-");
    let mut pipe = session.process.0.stdin.take().unwrap();
    pipe.write_all(&gray_clip("1000:1", &[50])).unwrap();
    session.see_gray(50);
    // A pipe that has stalled leaves the window awake. Meanwhile half a second of frames falls due.
    session.press("space");
    session.see_title("afterimage: standard input (paused)");
    session.see_idle();
    session.press("space");
    pipe.write_all(&gray_frames(&[&[100; 299][..], &[200]].concat())).unwrap();
    session.see_gray(200);
    drop(pipe);
    session.see_idle();
    let messages: String = session.quit();
    assert_eq!(figure(&messages, "frames in") + figure(&messages, "frames dropped"), 301.0, "{messages}");
    assert!(figure(&messages, "frames dropped") > 0.0, "{messages}");
}

#[test]
fn a_dropped_file_plays_through_the_same_effects_in_its_own_shape() {
    let desktop = Desktop::start(Server::X11);
    // Pixels half as wide as they are tall make the picture 400×450.
    desktop.write_clip("it's narrow.y4m", &format!("{BY_HAND} A1:2"), &[40, 80]);
    fs::write(desktop.path("notes.y4m"), "not a video").unwrap();
    let session = desktop
        .play("--size 64x36 --input-fps 1/1000 --light encoded -e velocity-blur -e motion-blur:frames=2");
    session.see_idle();
    desktop.drop_file(session.window(), &desktop.path("notes.y4m"));
    session.see_refusal("notes.y4m");
    desktop.drop_file(session.window(), &desktop.path("it's narrow.y4m"));
    session.see_refusal("use motion-blur on footage");
    let screen = session.see_gray(40);
    assert_eq!(screen.count(SIDEBAR..SIDEBAR + 800, MIDDLE[1]..MIDDLE[1] + 1, [40; 3]), 400);
    assert!(screen.shows([SIDEBAR + 195, MIDDLE[1]], BACKDROP));
    session.press("space");
    session.step_through(&[60]);
    assert!(desktop.render(&session.command_with("--start 1")).shows([0, 0], [60; 3]));
    session.quit();
}
