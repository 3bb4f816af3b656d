//! A card for each effect.

use egui::{Align, Button, Frame, Layout, RichText, Ui, vec2};

use super::{controls, theme};
use crate::{
    app::{
        pipeline::Pipeline,
        play::{
            Action, Edit,
            edit::{Place, lacks_file},
        },
    },
    effects::{self, AnyEffect, MAX_EFFECTS, params::Kind},
};

pub(super) fn show(ui: &mut Ui, pipeline: &Pipeline, actions: &mut Vec<Action>) {
    let count: usize = pipeline.chain.effects().len();
    let mut edit = |edit: Edit| actions.push(Action::Edit(edit));
    for (index, (effect, enabled)) in pipeline.chain.effects().enumerate() {
        card(ui, Place::Chain(index), effect, &mut edit, |ui, edit| match pipeline.rival {
            Some(_) => side(ui, "left"),
            None => buttons(ui, index, count, enabled, edit),
        });
    }
    if let Some(rival) = &pipeline.rival {
        card(ui, Place::Rival, &**rival, &mut edit, |ui, _| side(ui, "right"));
    } else if count == 0 {
        ui.label(RichText::new("None yet, so frames pass through.").weak());
    }
}

/// The button that offers every effect.
pub(super) fn menu(ui: &mut Ui, pipeline: &Pipeline, actions: &mut Vec<Action>) {
    ui.add_enabled_ui(pipeline.chain.effects().len() < MAX_EFFECTS && pipeline.rival.is_none(), |ui| {
        ui.menu_button("+ Add", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for effect in effects::all() {
                let summary = RichText::new(effect.summary()).small().weak();
                if ui.add(Button::new(effect.name()).right_text(summary)).clicked() {
                    actions.push(Action::Edit(Edit::Add(effect.name())));
                }
            }
        });
    });
}

/// `corner` fills the right of the card's first row.
fn card<E: FnMut(Edit)>(
    ui: &mut Ui,
    place: Place,
    effect: &dyn AnyEffect,
    edit: &mut E,
    corner: impl FnOnce(&mut Ui, &mut E),
) {
    Frame::new().fill(theme::CARD).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.push_id((place, effect.name()), |ui| {
            let id = ui.id().with("folded");
            let folded: bool = ui.data(|data| data.get_temp(id)).unwrap_or(false);
            ui.horizontal(|ui| {
                let title = RichText::new(effect.name()).size(15.0);
                let fold =
                    Button::new((RichText::new(if folded { "⏵" } else { "⏷" }).weak(), title)).frame(false);
                if ui.add(fold).on_hover_text(effect.summary()).clicked() {
                    ui.data_mut(|data| data.insert_temp(id, !folded));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| corner(ui, edit));
            });
            if !folded {
                parameters(ui, place, effect, edit);
            }
        });
    });
}

fn parameters(ui: &mut Ui, place: Place, effect: &dyn AnyEffect, edit: &mut impl FnMut(Edit)) {
    ui.spacing_mut().item_spacing.y = 3.0;
    if let Some(preset) = controls::presets(ui, effect.presets()) {
        edit(Edit::Set(place, vec![("preset".to_owned(), preset.to_owned())]));
    }
    for param in effect.params() {
        let Some(value) = controls::show(ui, &param) else { continue };
        edit(Edit::Set(place, vec![(param.key, value)]));
        // It was bypassed only because it had nothing to run.
        if let (Place::Chain(index), Kind::File, true) = (place, param.kind, lacks_file(effect)) {
            edit(Edit::Enable(index, true));
        }
    }
}

fn side(ui: &mut Ui, side: &str) {
    theme::caption(ui, side);
}

fn buttons(ui: &mut Ui, index: usize, count: usize, enabled: bool, edit: &mut impl FnMut(Edit)) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut button = |text: &str, help: &str, possible: bool, lit: bool, change: Edit| {
        let button = Button::new(text).selected(lit).frame_when_inactive(lit).min_size(vec2(26.0, 22.0));
        if ui.add_enabled(possible, button).on_hover_text(help).clicked() {
            edit(change);
        }
    };
    button("🗙", "Remove", true, false, Edit::Remove(index));
    button("⬇", "Run later", index + 1 < count, false, Edit::Swap(index));
    button("⬆", "Run earlier", index > 0, false, Edit::Swap(index.saturating_sub(1)));
    button(if enabled { "On" } else { "Off" }, "Bypass", true, enabled, Edit::Enable(index, !enabled));
}
