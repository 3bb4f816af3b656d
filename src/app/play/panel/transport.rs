//! The row of buttons under the picture, and the time.

use egui::{Align, Button, Layout, RichText, Slider, SliderClamping, Ui};

use super::theme;
use crate::app::play::{Action, player::Player};

pub(super) fn show(ui: &mut Ui, player: &Player, actions: &mut Vec<Action>) {
    let mut button = |ui: &mut Ui, text: &str, width: f32, help: &str, lit: bool, action: Action| {
        if ui.add_sized([width, 26.0], Button::new(text).selected(lit)).on_hover_text(help).clicked() {
            actions.push(action);
        }
    };
    let mut sought: Option<u64> = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (icon, help) = if player.is_paused() { ("⏵", "Play") } else { ("⏸", "Pause") };
        button(ui, icon, 40.0, help, player.is_paused(), Action::TogglePause);
        button(ui, "⏭", 32.0, "Next frame", false, Action::Step);
        button(ui, "Reset", 56.0, "Forget the history", false, Action::Reset);
        button(
            ui,
            "Freeze",
            60.0,
            "Keep the past frames as they are",
            player.is_frozen(),
            Action::ToggleFreeze,
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, "⛶", 32.0, "Full screen", false, Action::ToggleFullScreen);
            button(
                ui,
                "Copy command",
                112.0,
                "The render command that makes this",
                false,
                Action::CopyCommand,
            );
            button(ui, "Save PNG", 80.0, "Save this frame in the working directory", false, Action::SavePng);
            ui.add_space(8.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| sought = time(ui, player));
        });
    });
    actions.extend(sought.map(Action::Seek));
}

/// Returns the frame that the user has dragged to.
fn time(ui: &mut Ui, player: &Player) -> Option<u64> {
    ui.shrink_clip_rect(ui.max_rect());
    ui.add_space(8.0);
    let hundredths = (player.seconds() * 100.0) as u64;
    ui.monospace(format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100));
    if player.has_ended() {
        ui.label(RichText::new("ended").small().color(theme::WRITTEN));
    }
    let (mut frame, length) = (player.position(), player.length()?);
    ui.add_space(4.0);
    ui.spacing_mut().slider_width = ui.available_width().max(0.0);
    let bar = Slider::new(&mut frame, 0..=length.saturating_sub(1)).clamping(SliderClamping::Edits);
    ui.add(bar.show_value(false).smart_aim(false)).changed().then_some(frame)
}
