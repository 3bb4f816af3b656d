//! The keys, and the demos.

use crate::{
    desktop::{Desktop, Server},
    screenshot::Screenshot,
    session::{AFTERIMAGE, BY_HAND, SIDEBAR, figure},
    xvfb::SCREEN,
};

#[test]
fn pause_step_freeze_and_reset_work_on_the_history() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("ramp.y4m", BY_HAND, &[20, 40, 60, 80, 100, 120, 140, 160]);
    let session = desktop.play("ramp.y4m --light encoded -e motion-blur:frames=2");
    session.see_gray(20);
    session.press("space");
    session.see_title("afterimage: ramp.y4m (paused)");
    session.step_through(&[30, 50]);
    // The past stays 40 while the present goes on.
    session.press("h");
    session.step_through(&[60, 70]);
    session.press("h");
    session.step_through(&[110]);
    session.press("r");
    session.see_gray(120);
    session.step_through(&[130]);
    session.see_idle();
    session.press("space");
    session.see_title("afterimage: ramp.y4m");
    session.see_gray(150);
    session.quit();
}

#[test]
fn the_saved_png_and_the_copied_command_give_what_is_on_screen() {
    let desktop = Desktop::start(Server::X11);
    let effects: &str = "-e onion-skin:operator=lighten -e channel-delay:preset=subtle --split";
    let session = desktop.play(&format!("{effects} --size 800x450 --input-fps 1/997 --start 2"));
    session.see_idle();
    session.press("space n Tab");
    desktop.resize(session.window(), [800, 450]);
    let rendered: Screenshot = desktop.render(&session.command_with("--start 3 --frames 1"));
    std::fs::write(desktop.path("afterimage-0001.png"), "the user's").unwrap();
    session.press("s");
    assert!(session.wait("a PNG", || Screenshot::load(&desktop.path("afterimage-0002.png"))) == rendered);
    assert_eq!(std::fs::read(desktop.path("afterimage-0001.png")).unwrap(), b"the user's");
    // Once the message has gone, and with the pointer off the line, there is nothing but the picture.
    session.point([10, 10], "");
    session.see("the rendered frame", |screen| *screen == rendered);
    session.quit();
}

#[test]
fn full_screen_comes_and_goes() {
    let desktop = Desktop::start(Server::X11);
    desktop.write_clip("gray.y4m", BY_HAND, &[200]);
    let session = desktop.play("gray.y4m");
    let before: Screenshot = session.see_gray(200);
    session.press("Tab f");
    session.see("only the picture", |screen| {
        screen.size() == SCREEN && screen.count(0..1280, 400..401, [200; 3]) == 1280
    });
    session.press("Escape Tab");
    session.see("the panel", |screen| {
        screen.size() == before.size() && !screen.shows([SIDEBAR - 5, 225], [200; 3])
    });
    session.quit();
}

#[test]
fn a_dense_screen_doubles_the_panel_and_gives_a_scene_every_pixel() {
    let desktop = Desktop::start(Server::X11);
    let mut command = desktop.command(AFTERIMAGE);
    let session =
        desktop.run(command.args(["play", "--input-fps", "1/997"]).env("WINIT_X11_SCALE_FACTOR", "2"));
    session.see_idle();
    desktop.resize(session.window(), [2 * SIDEBAR + 400, 2 * 176 + 300]);
    session.command_with("--size 400x300");
    session.press("space");
    let rendered: Screenshot = desktop.render(&session.command_with("--frames 1"));
    session.see("the scene, unscaled", |screen| screen.holds(&rendered, 2 * SIDEBAR, 0..400));
    session.click([2 * 164, 2 * 100]);
    session.see_title("afterimage: scene:arena (paused)");
    session.quit();
}

#[test]
fn each_demo_shows_its_effect_right_of_the_middle() {
    let desktop = Desktop::start(Server::X11);
    for (name, program) in [
        ("onion-skin", env!("CARGO_BIN_EXE_onion-skin")),
        ("motion-blur", env!("CARGO_BIN_EXE_motion-blur")),
        ("channel-delay", env!("CARGO_BIN_EXE_channel-delay")),
        ("velocity-blur", env!("CARGO_BIN_EXE_velocity-blur")),
    ] {
        let session = desktop.run(&mut desktop.command(program));
        desktop.resize(session.window(), [320, 180]);
        session.point([10, 10], "");
        let has_line = |screen: &Screenshot| screen.count(158..162, 0..100, [0; 3]) == 200;
        session.see(name, |screen| screen.size() == [320, 180] && has_line(screen));
        assert!(session.command_with(&format!("-e {name}")).ends_with("--split"));
        assert!(session.quit().contains(&format!("\n  {name} ")), "{name} never ran");
    }
    let session = desktop
        .run(desktop.command(env!("CARGO_BIN_EXE_onion-skin")).args(["--frames", "2", "--device", "0"]));
    assert_eq!(figure(&session.ends_with(0), "frames in"), 2.0);
}
