//! The swapchain, through everything that a window system or a driver can do to it.

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

use crate::{
    desktop::{Desktop, Server},
    screenshot::Screenshot,
    session::{AFTERIMAGE, BACKDROP, BY_HAND, SIDEBAR, figure},
};

const GRAY: [u8; 3] = [200; 3];
/// Weston draws it among the pixels, this far from the left and from the top.
const WESTONS_POINTER: std::ops::Range<u32> = 96..124;

/// Whether the whole window is a gray 16:9 picture, as large as fits, between dark bars.
fn is_letterboxed(screen: &Screenshot, [width, height]: [u32; 2]) -> bool {
    let (across, down) = (width.min(height * 16 / 9), height.min(width * 9 / 16));
    let (left, top) = ((width - across) / 2, (height - down) / 2);
    // Until it is redrawn, a resized window keeps old pixels in its corner, so every edge is checked.
    let is_right = |at: [u32; 2], along: u32, start: u32, length: u32| {
        let near_edge: bool = along.abs_diff(start) <= 2 || along.abs_diff(start + length) <= 2;
        near_edge
            || at.iter().all(|place| WESTONS_POINTER.contains(place))
            || screen.shows(at, if (start..start + length).contains(&along) { GRAY } else { BACKDROP })
    };
    screen.size() == [width, height]
        && (0..width).all(|x| is_right([x, height / 2], x, left, across))
        && (0..height).all(|y| is_right([width / 2, y], y, top, down))
}

fn survives_200_random_resizes(server: Server) {
    let desktop = Desktop::start(server);
    desktop.write_clip("gray.y4m", "60:1", &[200; 30]);
    let session = desktop.play("gray.y4m -e motion-blur:frames=6");
    session.see("the panel", |screen| screen.count(0..100, 0..10, [23, 25, 31]) == 1000);
    session.press("Tab");
    let (window, mut random) = (session.window(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let mut shown: Vec<u32> = Vec::new();
    let mut resize = || loop {
        let size @ [width, height] = [400, 300].map(|span| 130 + random.next_u32() % span);
        // A picture that was drawn for an earlier size could pass for this one's if it were about as
        // wide, or if this one had no bars.
        let across: u32 = width.min(height * 16 / 9);
        let has_bars: bool = width.abs_diff(height * 16 / 9) > 16;
        if has_bars && shown.iter().rev().take(2).all(|earlier| earlier.abs_diff(across) > 16) {
            shown.push(across);
            desktop.resize(window, size);
            break size;
        }
    };
    for round in 0..200 {
        // Some follow another at once, as when an edge is dragged.
        if round % 4 == 0 {
            resize();
        }
        let size: [u32; 2] = resize();
        session.see(&format!("a picture that fits {size:?}"), |screen| is_letterboxed(screen, size));
    }
    let messages: String = session.quit();
    assert!(figure(&messages, "swapchains made") > 200.0, "{messages}");
    assert!(figure(&messages, "replaced but not yet freed") <= 8.0, "{messages}");
}

#[test]
fn x11_survives_200_random_resizes() {
    survives_200_random_resizes(Server::X11);
}

#[test]
fn wayland_survives_200_random_resizes() {
    survives_200_random_resizes(Server::NestedWayland);
}

#[test]
fn the_panel_survives_windows_that_are_too_small_for_it() {
    let desktop = Desktop::start(Server::X11);
    let session = desktop.play("-e echo:tint=ff0000 --split --input-fps 1/1000");
    for size in [[1, 1], [SIDEBAR, 400], [SIDEBAR + 1, 177], [700, 20], [400, 300]] {
        desktop.resize(session.window(), size);
        session.see(&format!("{size:?}"), |screen| screen.size() == size);
        session.see_idle();
    }
    desktop.resize(session.window(), [SIDEBAR + 800, 176 + 450]);
    session.command_with("--size 800x450");
    session.quit();
}

#[test]
fn history_restarts_clean_after_a_resize() {
    let desktop = Desktop::start(Server::X11);
    let scene = |effects: &str, size: &str, frame: &str| -> Screenshot {
        desktop.render(&format!(
            "afterimage render {effects} --input-fps 1/997 --size {size} --start {frame} --frames 1 -o x.png"
        ))
    };
    let effects: &str = "-e onion-skin -e motion-blur:frames=6 -e channel-delay";
    let session = desktop.play(&format!("{effects} --input-fps 1/997 --start 3"));
    session.see_idle();
    // Each new size shows the next frame at once.
    desktop.resize(session.window(), [SIDEBAR + 320, 176 + 180]);
    let (first, trail) = (scene("", "320x180", "4"), scene(effects, "320x180", "4"));
    assert!(!trail.holds(&first, 0, 0..320), "the scene does not move");
    session.see("the frame without a trail", |screen| screen.holds(&first, SIDEBAR, 0..320));
    session.quit();
}

#[test]
fn a_minimised_window_rests_and_comes_back() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("flicker.y4m", "60:1", &[[50; 20], [200; 20]].concat());
    let session = desktop.play("flicker.y4m");
    for _ in 0..2 {
        session.see_gray(50);
        let window: u32 = session.window();
        desktop.xdotool(&format!("windowminimize --sync {window}"));
        session.see_idle();
        desktop.xdotool(&format!("windowactivate {window}"));
        session.see_gray(200);
    }
    session.quit();
}

#[test]
fn closing_in_mid_frame_is_clean() {
    let desktop = Desktop::start(Server::X11);
    // The scene is always busy, so frames are in flight whenever the request comes: at once, or later.
    for wait_for_a_frame in [false, true] {
        let session =
            desktop.play("scene:arena --size 480x270 -e velocity-blur -e motion-blur:frames=8 -e onion-skin");
        if wait_for_a_frame {
            session.see("the scene", |screen| {
                screen.count(700..710, 200..210, [23, 25, 31]) + screen.count(700..710, 200..210, [0; 3]) == 0
            });
        }
        desktop.close(session.window());
        session.ends_with(0);
    }
}

#[test]
fn a_window_that_another_program_destroys_ends_the_run() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("gray.y4m", "60:1", &[200; 30]);
    // Only sometimes does the driver draw to the window after it has gone.
    for _ in 0..6 {
        let session = desktop.play("gray.y4m");
        session.see_gray(200);
        desktop.xdotool(&format!("windowclose {}", session.window()));
        session.ends_with(0);
    }
}

fn recovers_from_out_of_date_and_suboptimal(server: Server) {
    let desktop = Desktop::start(server);
    for fault in ["acquire:out-of-date", "acquire:suboptimal", "present:out-of-date", "present:suboptimal"] {
        let messages = desktop
            .play(&format!("--size 64x36 -e onion-skin --frames 12 --fail-on-purpose {fault}:3"))
            .ends_with(0);
        assert_eq!(figure(&messages, "frames in"), 12.0, "{fault}: {messages}");
        assert!(figure(&messages, "swapchains made") >= 4.0, "{fault}: {messages}");
    }
    // No image is ever acquired twice, so without present fences nothing shows an old swapchain to be free.
    let messages =
        desktop.play("--size 64x36 --frames 20 --fail-on-purpose present:suboptimal:1").ends_with(0);
    assert!(figure(&messages, "swapchains made") >= 20.0, "{messages}");
    assert!(figure(&messages, "replaced but not yet freed") <= 8.0, "{messages}");
}

#[test]
fn x11_recovers_from_out_of_date_and_suboptimal() {
    recovers_from_out_of_date_and_suboptimal(Server::X11);
}

#[test]
fn wayland_recovers_from_out_of_date_and_suboptimal() {
    recovers_from_out_of_date_and_suboptimal(Server::HeadlessWayland);
}

#[test]
fn a_paused_picture_and_its_history_outlast_lost_frames() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("ramp.y4m", BY_HAND, &[40, 80, 120, 160, 200]);
    let faults: &str = "--fail-on-purpose acquire:out-of-date:2 --fail-on-purpose present:out-of-date:5";
    let session = desktop.play(&format!("ramp.y4m --light encoded -e motion-blur:frames=2 {faults}"));
    session.see_gray(40);
    session.press("space");
    session.step_through(&[60, 100, 140, 180]);
    session.quit();
}

#[test]
fn old_swapchains_are_freed_while_the_window_runs() {
    let desktop = Desktop::start(Server::X11);
    let messages =
        desktop.play("--size 64x36 --frames 38 --fail-on-purpose acquire:suboptimal:13").ends_with(0);
    assert!(figure(&messages, "swapchains made") >= 3.0, "{messages}");
    assert!(figure(&messages, "replaced but not yet freed") <= 1.0, "{messages}");
}

fn out_of_memory_and_a_lost_device_end_with_a_message(server: Server) {
    let desktop = Desktop::start(server);
    for call in ["acquire", "present"] {
        for (result, message) in [
            ("out-of-memory", "out of memory"),
            ("device-lost", "device was lost"),
            ("unknown", "cannot present"),
        ] {
            let session =
                desktop.play(&format!("--size 64x36 -e motion-blur --fail-on-purpose {call}:{result}:4"));
            let messages: String = session.ends_with(1);
            assert!(messages.contains(message), "{call}: {messages}");
        }
    }
}

#[test]
fn x11_ends_with_a_message_when_the_device_fails() {
    out_of_memory_and_a_lost_device_end_with_a_message(Server::X11);
}

#[test]
fn wayland_ends_with_a_message_when_the_device_fails() {
    out_of_memory_and_a_lost_device_end_with_a_message(Server::HeadlessWayland);
}

#[test]
fn no_display_has_a_message_of_its_own() {
    let mut play = std::process::Command::new(AFTERIMAGE);
    let output = play
        .arg("play")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(messages.contains("no display") && messages.contains("afterimage render"), "{messages}");
}
