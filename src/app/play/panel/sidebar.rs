//! The source, the split, the effects and the keys.

use egui::{Align, Frame, Label, Layout, Margin, RichText, ScrollArea, Ui};

use super::{effects, theme};
use crate::{
    app::play::{Action, Comparison, keys::SHORTCUTS, player::Player},
    scene::SceneKind,
};

pub(super) fn show(ui: &mut Ui, player: &Player, device: &str, actions: &mut Vec<Action>) {
    ui.heading("afterimage");
    ui.add(Label::new(RichText::new(device).small().weak()).truncate());
    ui.add_space(8.0);
    source(ui, player, actions);
    ui.add_space(8.0);

    theme::caption(ui, "Split");
    let choices = [
        (Comparison::Off, "Off", true),
        (Comparison::Input, "Before / after", true),
        (Comparison::Blurs, "Two blurs", player.pipeline.is_scene()),
    ];
    actions
        .extend(theme::segments(ui, &choices, Some(Comparison::of(&player.pipeline))).map(Action::Compare));
    ui.add_space(8.0);

    let above_keys = Frame::new().inner_margin(Margin { top: 10, ..Margin::ZERO });
    egui::Panel::bottom("keys").resizable(false).show_separator_line(false).frame(above_keys).show(ui, keys);
    ui.horizontal(|ui| {
        theme::caption(ui, "Effects");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            effects::menu(ui, &player.pipeline, actions)
        });
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| effects::show(ui, &player.pipeline, actions));
}

fn source(ui: &mut Ui, player: &Player, actions: &mut Vec<Action>) {
    theme::caption(ui, "Source");
    let scenes: Vec<(&str, &str, bool)> =
        SceneKind::KEYWORDS.iter().map(|&name| (name, name, true)).collect();
    let name: String = player.name();
    let lower: String = name.to_lowercase();
    let playing: Option<&str> = lower.strip_prefix("scene:").filter(|_| player.pipeline.is_scene());
    actions.extend(
        theme::segments(ui, &scenes, playing).map(|scene| Action::Open(format!("scene:{scene}").into())),
    );

    let video = player.pipeline.video();
    let size: String = format!("{} × {}", video.width, video.height);
    let about: String = match playing {
        Some(_) => format!("{size}. Drop a video here to play it."),
        None => {
            let dropped = (player.dropped() > 0).then(|| format!("{} dropped, ", player.dropped()));
            let rate: f64 = (video.rate.per_second() * 1000.0).round() / 1000.0;
            format!("{size}, {rate} fps, {}{name}", dropped.unwrap_or_default())
        }
    };
    ui.add(Label::new(RichText::new(about).small().weak()).truncate());
}

fn keys(ui: &mut Ui) {
    theme::caption(ui, "Keys");
    egui::Grid::new("keys").min_col_width(0.0).min_row_height(14.0).spacing([8.0, 2.0]).show(ui, |ui| {
        for row in SHORTCUTS.chunks(2) {
            for shortcut in row {
                ui.label(RichText::new(shortcut.label).monospace().size(11.0).color(theme::ACCENT));
                ui.label(RichText::new(format!("{}   ", shortcut.help)).small().weak());
            }
            ui.end_row();
        }
    });
}
