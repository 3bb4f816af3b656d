//! A ring as it lies in memory: one picture for each layer, marked as written or read.

use egui::{Align, Align2, Color32, FontId, Layout, Painter, Rect, RichText, Ui, pos2, vec2};

use super::{aspect, theme};
use crate::app::play::{painter::Picture, player::Player};

/// The thickness of a mark, and the room for the ages under the strip.
const MARK: f32 = 3.0;
const AGES: f32 = 16.0;
/// A slot narrower than this, in points, gets no picture or no number.
const LEAST_PICTURE: f32 = 4.0;
const LEAST_NUMBER: f32 = 22.0;

/// Shows the ring of the effect `filmed`, which the user can change.
pub(super) fn show(ui: &mut Ui, player: &Player, filmed: &mut usize) {
    let chain = &player.pipeline.chain;
    *filmed = (*filmed).min(chain.rings().len() - 1);
    let (ring, effect) = (&chain.rings()[*filmed], chain.effects().nth(*filmed));
    ui.horizontal(|ui| {
        theme::caption(ui, &format!("Ring of {}", ring.length()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new("read").small().color(theme::ACCENT));
            ui.label(RichText::new("written").small().color(theme::WRITTEN));
            egui::ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    for (index, (effect, _)) in chain.effects().enumerate() {
                        ui.selectable_value(filmed, index, RichText::new(effect.name()).small());
                    }
                });
            });
        });
    });

    let (strip, painter) = (ui.available_rect_before_wrap(), ui.painter());
    let (shape, length) = (aspect(player.pipeline.video()) as f32, ring.length());
    let height: f32 = (strip.height() - 2.0 * (MARK + 1.0) - AGES).max(1.0);
    let pitch: f32 = (strip.width() / length as f32).min(height * shape + 4.0);
    let newest: u32 = ring.layer(0).unwrap_or(0);
    let reads =
        |age: u32| effect.filter(|&(_, enabled)| enabled).map_or(age == 0, |(effect, _)| effect.reads(age));
    for layer in 0..length {
        let age: u32 = (newest + length - layer) % length;
        let corner = pos2(strip.left() + pitch * layer as f32, strip.top() + MARK + 1.0);
        let slot = Rect::from_min_size(corner, vec2(pitch - (pitch / 6.0).min(4.0).floor(), height));
        let held: bool = age < ring.held();
        // Ages that the ring does not hold yet are read from its oldest frame.
        let read: bool = held && (reads(age) || age + 1 == ring.held() && (age..length).any(reads));
        if held && pitch >= LEAST_PICTURE {
            // A narrow slot shows the middle of its frame.
            let whole = Rect::from_center_size(slot.center(), vec2(height * shape, height));
            painter.with_clip_rect(slot).add(Picture::History { ring: *filmed, age }.over(whole));
        } else {
            painter.rect_filled(slot, 0, if held { theme::CONTROL } else { theme::CARD });
        }
        if held && !read {
            painter.rect_filled(slot, 0, Color32::from_black_alpha(130));
        }
        marks(painter, slot, held && age == 0, read);
        if held && (pitch >= LEAST_NUMBER || age == 0) {
            let text: String = if age == 0 { "now".to_owned() } else { format!("−{age}") };
            let under = pos2(slot.center().x.max(strip.left() + 11.0), slot.bottom() + MARK + 3.0);
            painter.text(
                under,
                Align2::CENTER_TOP,
                text,
                FontId::proportional(11.0),
                if read { theme::TEXT } else { theme::MUTED },
            );
        }
    }

    let feeds_back = effect.is_some_and(|(effect, _)| {
        effect.memory(1.0 / 60.0).is_none_or(|past| past >= effect.history().into())
    });
    if feeds_back && length == 1 {
        let note: &str = "One slot is enough: the past is in this effect's own\nlast result, which it keeps in a ping-pong pair.";
        let beside = pos2(strip.left() + pitch + 12.0, strip.top() + MARK + height / 2.0);
        painter.text(beside, Align2::LEFT_CENTER, note, FontId::proportional(12.0), theme::MUTED);
    }
}

/// A bar above the slot that was written, and one below each that was read.
fn marks(painter: &Painter, slot: Rect, written: bool, read: bool) {
    let bar = |y: f32| Rect::from_min_size(pos2(slot.left(), y), vec2(slot.width().max(2.0), MARK));
    if written {
        painter.rect_filled(bar(slot.top() - MARK - 1.0), 0, theme::WRITTEN);
    }
    if read {
        painter.rect_filled(bar(slot.bottom() + 1.0), 0, theme::ACCENT);
    }
}
