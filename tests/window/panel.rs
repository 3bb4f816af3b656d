//! The panel, worked with the pointer.

use std::fs;

use afterimage::effects;

use crate::{
    desktop::{Desktop, Server},
    screenshot::{Rgb, Screenshot},
    session::{BY_HAND, MIDDLE, PROBLEM, SIDEBAR, Session},
};

const ARENA: [u32; 2] = [164, 100];
const NO_SPLIT: [u32; 2] = [64, 176];
const BEFORE_AND_AFTER: [u32; 2] = [164, 176];
const TWO_BLURS: [u32; 2] = [265, 176];
const ADD: [u32; 2] = [290, 213];
/// The buttons of the first card.
const BYPASS: [u32; 2] = [193, 251];
const RUN_LATER: [u32; 2] = [260, 251];
const REMOVE: [u32; 2] = [290, 251];

const CARD: Rgb = [32, 35, 43];
const WRITTEN: Rgb = [255, 176, 74];
const READ: Rgb = [86, 196, 232];

/// The height of the first card's row `index`.
fn row(index: u32) -> u32 {
    279 + 25 * index
}

impl Session<'_> {
    /// Opens a menu that covers `probe`, and clicks `item` in it.
    #[track_caller]
    fn choose(&self, menu: [u32; 2], probe: [u32; 2], item: [u32; 2]) {
        self.click(menu);
        self.see("a menu", |screen| screen.shows(probe, CARD));
        self.click(item);
        self.see("no menu", |screen| !screen.shows(probe, CARD));
    }

    #[track_caller]
    fn add(&self, name: &str) {
        let index = effects::all().iter().position(|effect| effect.name() == name).unwrap() as u32;
        self.choose(ADD, [400, 228], [350, 243 + 28 * index]);
    }

    /// Types over the field at the right of one of the first card's rows.
    #[track_caller]
    fn enter(&self, index: u32, text: &str) {
        // The field with the keyboard has a white border.
        let has_keyboard =
            |screen: &Screenshot| screen.count(260..295, row(index) - 14..row(index) - 6, [255; 3]) > 30;
        self.click([277, row(index)]);
        self.see("a field to type in", has_keyboard);
        self.press("ctrl+a");
        self.desktop.xdotool(&format!("type {text}"));
        self.press("Return");
        self.see("the field let go", |screen| !has_keyboard(screen));
    }
}

/// A paused player that has seen 40, 80, 120 and 160.
fn on_a_ramp<'a>(desktop: &'a Desktop, effects: &str, shown: u8) -> Session<'a> {
    desktop.write_clip("ramp.y4m", BY_HAND, &[40, 80, 120, 160, 200, 240]);
    let session = desktop.play(&format!("ramp.y4m --light encoded --start 3 {effects}"));
    session.see_gray(shown);
    session.press("space");
    session.see_title("afterimage: ramp.y4m (paused)");
    session
}

#[test]
fn effects_are_added_reordered_bypassed_and_removed() {
    let desktop = Desktop::start(Server::X11);
    let session = on_a_ramp(&desktop, "-e motion-blur", 100);
    session.add("motion-extract");
    session.see_gray(128);
    session.step_through(&[148]);
    session.click(RUN_LATER);
    session.command_with("-e motion-extract -e motion-blur");
    session.see_gray(128);
    session.click(BYPASS);
    session.see_gray(200);
    session.command_with("ramp.y4m -e motion-blur --light");
    session.click(REMOVE);
    session.step_through(&[210]);
    session.click(REMOVE);
    session.see_gray(240);
    session.quit();
}

#[test]
fn a_parameter_applies_to_the_paused_frame_and_a_longer_history_keeps_its_frames() {
    let desktop = Desktop::start(Server::X11);
    let session = on_a_ramp(&desktop, "-e motion-blur:frames=2", 140);
    // Ages that it does not hold show the oldest that it has: 120, 120, 120, 160.
    session.enter(0, "4");
    session.see_gray(130);
    session.step_through(&[150]);
    // The left end of the slider.
    session.click([116, row(0)]);
    session.see_gray(200);
    session.command_with("-e motion-blur:frames=1 ");
    session.quit();
}

#[test]
fn a_preset_sets_its_parameters() {
    let desktop = Desktop::start(Server::X11);
    let session = on_a_ramp(&desktop, "-e channel-delay:red=1,green=1,blue=1", 120);
    session.click([200, row(0)]);
    session
        .see("a menu over the sliders", |screen| screen.count(250..300, row(2) - 5..row(2) + 5, CARD) == 500);
    session.click([200, row(0) + 31 + 28]);
    let classic: String = effects::parse("channel-delay:preset=classic").unwrap().to_string();
    session.command_with(&classic);
    session.quit();
}

#[test]
fn a_refused_change_shows_why_and_leaves_the_window_running() {
    let desktop = Desktop::start(Server::X11);
    let session = on_a_ramp(&desktop, "-e motion-blur:frames=2", 140);
    session.enter(0, "5000");
    session.see_refusal("5000 is outside the range 1 to 1024");
    session.add("velocity-blur");
    session.see_refusal("use motion-blur on footage");
    session.step_through(&[180]);
    session.command_with("ramp.y4m -e motion-blur:frames=2 --light");
    session.quit();
}

#[test]
fn the_filmstrip_shows_the_slots_and_marks_those_written_and_read() {
    let desktop = Desktop::start(Server::X11);
    let session = on_a_ramp(&desktop, "-e motion-extract:delay=2", 168);
    // The three slots are 124 pixels apart. Those that are not read are dimmed to about half.
    let strip = |slots: [(u8, bool, bool); 3]| {
        session.see(&format!("the slots {slots:?}"), |screen| {
            slots.iter().zip([400, 524, 648]).all(|(&(gray, written, read), x)| {
                let has = |colour: Rgb| screen.count(x..x + 1, 520..600, colour) > 0;
                (screen.shows([x, 560], [gray; 3]), has(WRITTEN), has(READ)) == (read, written, read)
            })
        })
    };
    strip([(80, false, true), (120, false, false), (160, true, true)]);
    session.press("n");
    strip([(200, true, true), (120, false, true), (160, false, false)]);
    session.quit();
}

#[test]
fn the_split_line_is_dragged() {
    let desktop = Desktop::start(Server::X11);
    let session = on_a_ramp(&desktop, "-e motion-blur", 100);
    let split_at = |line: u32| {
        let (left, right) = ([line - 40, 100], [line + 40, 100]);
        session.see("the input, then the result", |screen| {
            screen.shows(left, [160; 3]) && screen.shows(right, [100; 3])
        })
    };
    session.click(BEFORE_AND_AFTER);
    split_at(MIDDLE[0]);
    session.point([MIDDLE[0], 300], "mousedown 1");
    session.see("the handle lit", |screen| screen.count(MIDDLE[0] - 14..MIDDLE[0] + 14, 211..239, READ) > 5);
    session.point([SIDEBAR + 150, 300], "");
    split_at(SIDEBAR + 150);
    desktop.xdotool("mouseup 1");
    session.click(NO_SPLIT);
    session.see("only the result", |screen| screen.count(SIDEBAR..SIDEBAR + 800, 100..101, [100; 3]) == 800);
    session.quit();
}

#[test]
fn the_two_blurs_stand_side_by_side_and_give_the_chain_back() {
    let desktop = Desktop::start(Server::X11);
    let session = desktop.play("-e channel-delay:green=1 --size 320x180 --input-fps 1/997");
    session.see_idle();
    session.press("space");
    session.click(ARENA);
    session.see_title("afterimage: scene:arena (paused)");
    session.click(TWO_BLURS);
    session.command_with("velocity-blur");
    session.press("n n n n");
    let commands: String = session.command_with("--start 4");
    session.press("s");
    let shown: Screenshot = session.wait("a PNG", || Screenshot::load(&desktop.path("afterimage-0001.png")));
    let [left, right] = [0, 1].map(|side| desktop.render(commands.lines().nth(side).unwrap()));
    assert!(commands.starts_with("afterimage render scene:arena -e motion-blur "), "{commands}");
    assert!(shown.holds(&left, 0, 0..159) && shown.holds(&right, 0, 161..320));
    assert!(!shown.holds(&right, 0, 0..159) && !shown.holds(&left, 0, 161..320));
    session.click(NO_SPLIT);
    session.command_with("scene:arena -e channel-delay:green=1 --size");
    session.quit();
}

#[cfg(feature = "glsl")]
#[test]
fn a_shader_is_reloaded_when_it_is_saved_and_a_broken_one_is_not() {
    let desktop = Desktop::start(Server::X11);
    // As editors do: under another name, and then renamed.
    let save = |body: &str| {
        fs::write(desktop.path("new"), format!("vec4 effect(ivec2 pixel) {{\n    return {body};\n}}\n"))
            .unwrap();
        fs::rename(desktop.path("new"), desktop.path("mine.glsl")).unwrap();
    };
    let has_error = |screen: &Screenshot| screen.count(SIDEBAR + 20..SIDEBAR + 120, 0..120, PROBLEM) >= 100;
    save("history(1, pixel)");
    let session = on_a_ramp(&desktop, "", 160);
    session.add("shader");
    session.enter(0, "mine.glsl");
    session.command_with("-e shader:file=mine.glsl");
    session.press("n n");
    session.command_with("--start 5");
    session.see_gray(200);
    save("history(2, pixel) * 0.5");
    session.see_gray(80);
    save("nonsense");
    session.see("the error, over the last good picture", |screen| {
        has_error(screen) && screen.shows(MIDDLE, [80; 3])
    });
    save("history(0, pixel)");
    session.see("the mended shader", |screen| !has_error(screen) && screen.shows(MIDDLE, [240; 3]));
    session.quit();
}
