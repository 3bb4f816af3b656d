//! The picture, the handle of its split line, and messages over it.

use std::time::{Duration, Instant};

use egui::{
    Align2, Color32, CursorIcon, FontId, Frame, Rect, RichText, Sense, Stroke, TextStyle, Ui, pos2, vec2,
};

use super::{aspect, theme};
use crate::{
    app::play::{
        Action, Comparison,
        painter::{Picture, whole_pixels},
        player::Player,
    },
    present::fit,
};

/// How far from the split line, in points, it can be caught.
const REACH: f32 = 12.0;

/// A message that goes away by itself.
pub(super) struct Notice {
    text: String,
    colour: Color32,
    until: Instant,
}

impl Notice {
    pub(super) fn news(text: String) -> Self {
        Self { text, colour: theme::ACCENT, until: Instant::now() + Duration::from_secs(3) }
    }

    pub(super) fn problem(text: String) -> Self {
        Self { text, colour: theme::PROBLEM, until: Instant::now() + Duration::from_secs(8) }
    }
}

/// Without `labels`, nothing covers the picture until the pointer comes to the split line.
pub(super) fn show(ui: &mut Ui, player: &Player, labels: bool, actions: &mut Vec<Action>) {
    let scale: f32 = ui.pixels_per_point();
    let stage = whole_pixels(ui.max_rect() * scale);
    let pixels = fit(aspect(player.pipeline.video()), stage);
    let size = vec2(pixels.extent.width as f32, pixels.extent.height as f32);
    let area = Rect::from_min_size(pos2(pixels.offset.x as f32, pixels.offset.y as f32), size) / scale;
    let whole: Rect = ui.max_rect();
    let bars: [Rect; 2] = match pixels.extent.width < stage.extent.width {
        true => [whole.with_max_x(area.left()), whole.with_min_x(area.right())],
        false => [whole.with_max_y(area.top()), whole.with_min_y(area.bottom())],
    };
    ui.painter().extend(bars.map(|bar| egui::Shape::rect_filled(bar, 0, theme::BACKDROP)));
    ui.painter().add(Picture::Result.over(area));

    let Some(split) = &player.pipeline.split else { return };
    let line = pos2(egui::lerp(area.x_range(), split.position as f32), area.center().y);
    let band = Rect::from_center_size(line, vec2(2.0 * REACH, area.height()));
    let handle = ui
        .interact(band, ui.id().with("split"), Sense::drag())
        .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = handle.interact_pointer_pos() {
        let position = f64::from(egui::remap_clamp(pointer.x, area.x_range(), 0.0..=1.0));
        actions.extend((position != split.position).then_some(Action::MoveSplit(position)));
    }
    let touched: bool = handle.hovered() || handle.dragged();
    if !(labels || touched) {
        return;
    }
    let painter = ui.painter_at(area);
    let ink: Color32 = if touched { theme::ACCENT } else { theme::TEXT };
    painter.circle(line, REACH, theme::PANEL, Stroke::new(1.5, ink));
    let blurs: bool = Comparison::of(&player.pipeline) == Comparison::Blurs;
    let names: [&str; 2] = if blurs { ["history blur", "velocity blur"] } else { ["before", "after"] };
    for (name, side) in names.into_iter().zip([-1.0, 1.0]) {
        let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)].map(|point| line + point * side);
        painter.line(arrow.to_vec(), Stroke::new(1.5, ink));
        let text = painter.layout_no_wrap(name.to_owned(), FontId::proportional(12.5), theme::TEXT);
        let centre = pos2(line.x + side * (18.0 + text.size().x / 2.0), area.top() + 22.0);
        let place = Rect::from_center_size(centre, text.size());
        painter.rect_filled(place.expand2(vec2(8.0, 4.0)), 4, Color32::from_black_alpha(170));
        painter.galley(place.min, text, theme::TEXT);
    }
}

/// Shows `error` for as long as it is given, and `notice` until its time is up.
pub(super) fn notices(ui: &mut Ui, error: Option<&str>, notice: &mut Option<Notice>) {
    let stage: Rect = ui.max_rect();
    let banner = |name: &str, corner: Align2, text: RichText, colour: Color32| {
        let frame = Frame::new().fill(theme::PANEL).stroke((1.0, colour)).corner_radius(6).inner_margin(10);
        let area =
            egui::Area::new(name.to_owned().into()).interactable(false).fade_in(false).constrain_to(stage);
        area.pivot(corner).fixed_pos(corner.pos_in_rect(&stage.shrink(14.0))).show(ui.ctx(), |ui| {
            ui.set_max_width((stage.width() - 50.0).max(100.0));
            frame.show(ui, |ui| ui.label(text));
        });
    };
    if let Some(error) = error {
        banner("error", Align2::LEFT_TOP, RichText::new(error.trim_end()).monospace(), theme::PROBLEM);
    }
    notice.take_if(|notice| notice.until <= Instant::now());
    if let Some(Notice { text, colour, until }) = notice {
        // Several lines are a command or a compiler's report.
        let style = if text.contains('\n') { TextStyle::Monospace } else { TextStyle::Body };
        banner("notice", Align2::LEFT_BOTTOM, RichText::new(text.trim_end()).text_style(style), *colour);
        ui.ctx().request_repaint_after(until.saturating_duration_since(Instant::now()));
    }
}
