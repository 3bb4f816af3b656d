//! The controls around the picture. They only read the player, and answer with actions.

mod controls;
mod effects;
mod filmstrip;
mod plot;
mod sidebar;
mod stage;
mod theme;
mod transport;

use ash::vk;
use egui::{Frame, Margin, Ui};

pub(super) use self::theme::PANEL;
use self::{plot::Plot, stage::Notice};
use super::{Action, painter::whole_pixels, player::Player};
use crate::{host::PassTimes, media::Video};

const SIDEBAR_WIDTH: f32 = 328.0;
const DECK_HEIGHT: f32 = 176.0;
const PLOT_WIDTH: f32 = 340.0;
/// The least that the picture's part of a new window gets, so that the controls fit.
const LEAST_STAGE: [f64; 2] = [800.0, 450.0];

pub(super) struct Panel {
    open: bool,
    device: String,
    /// The effect whose ring the filmstrip shows.
    filmed: usize,
    plot: Plot,
    notice: Option<Notice>,
    stage_size: vk::Extent2D,
}

/// A picture's width over its height, on a screen with square pixels.
pub(super) fn aspect(video: &Video) -> f64 {
    let (across, down) = video.pixel_aspect;
    f64::from(video.width) * f64::from(across.max(1)) / (f64::from(video.height) * f64::from(down.max(1)))
}

/// The size of a window that holds a picture of this size and the panel.
pub(super) fn around([width, height]: [f64; 2]) -> [f64; 2] {
    [
        width.max(LEAST_STAGE[0]) + f64::from(SIDEBAR_WIDTH),
        height.max(LEAST_STAGE[1]) + f64::from(DECK_HEIGHT),
    ]
}

impl Panel {
    pub(super) fn new(context: &egui::Context, device: &str, open: bool) -> Self {
        theme::install(context);
        Self {
            open,
            device: device.to_owned(),
            filmed: 0,
            plot: Plot::default(),
            notice: (!open).then(|| Notice::news("Tab shows the controls".to_owned())),
            stage_size: vk::Extent2D::default(),
        }
    }

    pub(super) fn toggle(&mut self) {
        self.open = !self.open;
    }

    /// Shows that something has been done.
    pub(super) fn tell(&mut self, text: String) {
        self.notice = Some(Notice::news(text));
    }

    /// Shows why something has not been done.
    pub(super) fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.notice = Some(Notice::problem(text));
    }

    /// Takes down a message that no longer applies.
    pub(super) fn dismiss(&mut self) {
        self.notice = None;
    }

    pub(super) fn count_passes(&mut self, times: &PassTimes) {
        times.iter().for_each(|&(pass, time)| self.plot.count(pass, time));
    }

    /// The pixels that were left for the picture.
    pub(super) fn stage_size(&self) -> vk::Extent2D {
        self.stage_size
    }

    pub(super) fn show(&mut self, ui: &mut Ui, player: &Player, actions: &mut Vec<Action>) {
        if self.open {
            let frame = Frame::new().inner_margin(Margin::symmetric(14, 12));
            let fixed = |panel: egui::Panel, size: f32| panel.exact_size(size).resizable(false);
            fixed(egui::Panel::left("sidebar"), SIDEBAR_WIDTH)
                .frame(frame)
                .show(ui, |ui| sidebar::show(ui, player, &self.device, actions));
            fixed(egui::Panel::bottom("deck"), DECK_HEIGHT).frame(frame).show(ui, |ui| {
                transport::show(ui, player, actions);
                ui.add_space(6.0);
                fixed(egui::Panel::right("plot"), PLOT_WIDTH.min(0.45 * ui.available_width()))
                    .show_separator_line(false)
                    .frame(Frame::new().inner_margin(Margin { left: 20, ..Margin::ZERO }))
                    .show(ui, |ui| self.plot.show(ui));
                egui::CentralPanel::no_frame().show(ui, |ui| filmstrip::show(ui, player, &mut self.filmed));
            });
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.stage_size = whole_pixels(ui.max_rect() * ui.pixels_per_point()).extent;
            stage::show(ui, player, self.open, actions);
            stage::notices(ui, player.file_error(), &mut self.notice);
        });
    }
}
