//! Colours, type and the few widgets that every part shares.

use egui::{Button, Color32, CornerRadius, FontId, RichText, Stroke, TextStyle, Ui, vec2};

/// Around the picture.
pub(super) const BACKDROP: Color32 = Color32::from_rgb(9, 10, 13);
pub(in crate::app::play) const PANEL: Color32 = Color32::from_rgb(23, 25, 31);
pub(super) const CARD: Color32 = Color32::from_rgb(32, 35, 43);
pub(super) const CONTROL: Color32 = Color32::from_rgb(48, 52, 64);
pub(super) const TEXT: Color32 = Color32::from_rgb(232, 235, 242);
pub(super) const MUTED: Color32 = Color32::from_rgb(150, 157, 173);
/// What is chosen, and what is read.
pub(super) const ACCENT: Color32 = Color32::from_rgb(86, 196, 232);
/// What is written.
pub(super) const WRITTEN: Color32 = Color32::from_rgb(255, 176, 74);
pub(super) const PROBLEM: Color32 = Color32::from_rgb(255, 118, 118);
/// For the passes of the plot, in turn.
pub(super) const SERIES: [Color32; 10] = [
    Color32::from_rgb(104, 116, 160),
    ACCENT,
    WRITTEN,
    Color32::from_rgb(172, 142, 255),
    Color32::from_rgb(116, 214, 150),
    Color32::from_rgb(255, 128, 170),
    Color32::from_rgb(226, 220, 120),
    Color32::from_rgb(70, 140, 255),
    Color32::from_rgb(214, 110, 80),
    Color32::from_rgb(196, 200, 210),
];

pub(super) fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(21.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        style.drag_value_text_style = TextStyle::Monospace;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(56.0, 22.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.combo_height = 400.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, CARD, BACKDROP);
        visuals.window_stroke = Stroke::new(1.0, CONTROL);
        visuals.weak_text_color = Some(MUTED);
        visuals.selection.bg_fill = Color32::from_rgb(38, 116, 146);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        let raised = Color32::from_rgb(66, 72, 88);
        for (widget, fill) in [
            (&mut widgets.noninteractive, CARD),
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, raised),
            (&mut widgets.active, raised),
            (&mut widgets.open, raised),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.2, TEXT));
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
    });
}

/// The title of a section.
pub(super) fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().weak().extra_letter_spacing(1.2));
}

/// A row of equal buttons, of which `chosen` is lit. Returns the one that was clicked.
pub(super) fn segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    choices: &[(T, &str, bool)],
    chosen: Option<T>,
) -> Option<T> {
    let mut clicked: Option<T> = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width: f32 = (ui.available_width() + 2.0) / choices.len() as f32 - 2.0;
        for &(choice, label, enabled) in choices {
            let button = Button::new(label).selected(chosen == Some(choice));
            if ui.add_enabled_ui(enabled, |ui| ui.add_sized([width, 24.0], button)).inner.clicked() {
                clicked = Some(choice);
            }
        }
    });
    clicked
}
