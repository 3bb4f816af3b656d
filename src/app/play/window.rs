//! The window: its events in, and its frames out.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use ash::vk;
use winit::{
    dpi::{LogicalSize, PhysicalSize},
    event::{ElementState, WindowEvent},
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Window},
};

use super::{
    Action, command, keys,
    painter::Painter,
    panel::{self, Panel},
    player::Player,
    snapshot,
};
use crate::{
    Error,
    app::{device::DeviceOptions, input::Input, options::PipelineOptions},
    effects::AnyEffect,
    host::{Frames, Gpu},
    media::Video,
    present::{Fault, Swapchain},
};

/// A frame is two submissions, the effects and then the display, so this is two frames in flight.
const SUBMISSIONS_IN_FLIGHT: usize = 4;
/// No event is sure to say that a minimised window is back, so it is asked this often.
const MINIMISED_POLL: Duration = Duration::from_millis(250);
/// The most of the screen's width and height that a new window takes.
const SHARE_OF_SCREEN: f64 = 0.9;
/// Every device allows images of this width.
const GLYPH_ATLAS_SIDE: usize = 2048;

/// Everything that is ready before there is a window.
pub(super) struct Launch {
    pub(super) options: PipelineOptions,
    pub(super) device: DeviceOptions,
    pub(super) input: Input,
    /// When the input was opened. A pipe has been running since.
    pub(super) opened: Instant,
    pub(super) effects: Vec<Box<dyn AnyEffect>>,
    pub(super) faults: Vec<Fault>,
    /// Whether the panel starts open.
    pub(super) panel: bool,
}

pub(super) struct Viewer {
    /// First, because dropping it waits for the GPU to finish with everything below.
    frames: Frames,
    player: Player,
    painter: Painter,
    swapchain: Swapchain,
    panel: Panel,
    egui: egui_winit::State,
    window: Arc<Window>,
    /// In pixels. It is kept from events, because winit panics if it is asked about a destroyed X11 window.
    size: vk::Extent2D,
    opened: Instant,
    /// While a redraw is awaited nothing plays, so a compositor that stops asking for frames stops the work.
    awaits_redraw: bool,
    /// When the panel wants to be drawn again, if it does.
    repaint_at: Option<Instant>,
    occluded: bool,
    closed: bool,
    prints_stats: bool,
}

impl Viewer {
    pub(super) fn open(event_loop: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let Launch { options, device, input, opened, effects, faults, panel } = launch;
        let size = first_size(event_loop, input.video(), panel);
        let attributes = Window::default_attributes().with_title("afterimage").with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let mut swapchain: Swapchain = device.windowed(window.clone())?;
        faults.into_iter().for_each(|fault| swapchain.inject(fault));
        let gpu: &Gpu = swapchain.gpu();

        // SAFETY: the frames are dropped before whatever they record with, and the player finishes them
        // before it drops anything.
        let mut frames = unsafe { Frames::new(gpu, gpu.queue(), SUBMISSIONS_IN_FLIGHT)? };
        if let Err(error) = frames.enable_timing() {
            log::warn!("passes are not timed: {error}");
        }
        let (context, root) = (egui::Context::default(), egui::ViewportId::ROOT);
        let scale = window.scale_factor() as f32;
        let viewer = Self {
            frames,
            player: Player::new(gpu, options, input, opened, effects)?,
            painter: Painter::new(gpu.context(), swapchain.format())?,
            panel: Panel::new(&context, &gpu.adapter().name, panel),
            egui: egui_winit::State::new(context, root, &window, Some(scale), None, Some(GLYPH_ATLAS_SIDE)),
            swapchain,
            size: extent(window.inner_size()),
            window,
            opened,
            // The first drawing lays out the panel, which tells a scene its size.
            awaits_redraw: true,
            repaint_at: None,
            occluded: false,
            closed: false,
            prints_stats: device.stats,
        };
        viewer.show_title();
        viewer.window.request_redraw();
        Ok(viewer)
    }

    pub(super) fn id(&self) -> winit::window::WindowId {
        self.window.id()
    }

    pub(super) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(super) fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match &event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(size) => self.size = extent(*size),
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::DroppedFile(path) => self.act(Action::Open(path.clone()))?,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state == ElementState::Pressed && !self.panel_takes_keys() =>
            {
                // The panel never sees these, so Tab and Space do not also work its buttons.
                if let Some(shortcut) = keys::find(&event.logical_key) {
                    let wanted: bool = shortcut.repeats || !event.repeat;
                    return if wanted { self.act(shortcut.action.clone()) } else { Ok(()) };
                }
            }
            _ => {}
        }
        if self.egui.on_window_event(&self.window, &event).repaint {
            self.repaint_at = Some(Instant::now());
        }
        Ok(())
    }

    /// Plays whatever is due. Returns when to be called again, if no event comes sooner.
    pub(super) fn update(&mut self) -> Result<Option<Instant>> {
        if self.awaits_redraw || self.occluded {
            return Ok(None);
        }
        if self.size.width == 0 || self.size.height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(Some(Instant::now() + MINIMISED_POLL));
        }
        let changed: bool = self.player.advance(&mut self.frames)?;
        if changed || self.repaint_at.is_some_and(|time| time <= Instant::now()) {
            self.awaits_redraw = true;
            self.window.request_redraw();
            return Ok(None);
        }
        Ok([self.player.next_due(), self.repaint_at].into_iter().flatten().min())
    }

    /// Waits for the last frames, and reports on the run.
    pub(super) fn finish(mut self) -> Result<()> {
        self.frames.finish()?;
        if self.prints_stats {
            self.player.stats.count_passes(self.frames.times());
            self.player.stats.report(self.swapchain.gpu().context());
            let ((made, waiting), dropped) = (self.swapchain.generations(), self.player.dropped());
            log::info!(
                "{dropped} frames dropped; {made} swapchains made, {waiting} replaced but not yet freed"
            );
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        self.awaits_redraw = false;
        self.panel.count_passes(self.frames.times());
        self.player.stats.count_passes(self.frames.times());
        if let Some(refusal) = self.player.take_refusal() {
            self.panel.warn(refusal);
        }

        let context: egui::Context = self.egui.egui_ctx().clone();
        let mut actions: Vec<Action> = Vec::new();
        let input: egui::RawInput = self.take_input();
        let mut output = context.run_ui(input, |ui| self.panel.show(ui, &self.player, &mut actions));
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|root| root.repaint_delay);
        self.repaint_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.painter.prepare(&context, &mut output);
        self.egui.handle_platform_output(&self.window, output.platform_output);

        let Self { frames, swapchain, painter, player, window, size, .. } = self;
        // SAFETY: the frames are always these, on the main queue of the swapchain's device.
        let outcome = unsafe {
            swapchain.frame(frames, *size, |recorder, target| {
                // Only now that a present is certain: on Wayland no redraw comes until it has been shown.
                window.pre_present_notify();
                painter.paint(recorder, target, &player.pipeline)
            })
        };
        // Another program has destroyed the window, and the event that says so is still on its way.
        if let Err(Error::Vulkan(vk::Result::ERROR_SURFACE_LOST_KHR)) = outcome {
            self.closed = true;
            return Ok(());
        }
        let presented: bool = outcome?;
        if !presented || self.swapchain.is_stale() {
            self.repaint_at = Some(Instant::now());
        }
        self.closed |= presented && self.player.is_finished();
        self.player.fit(self.panel.stage_size());
        actions.into_iter().try_for_each(|action| self.act(action))
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let Self { frames, player, panel, window, .. } = self;
        match action {
            Action::TogglePause => player.toggle_pause(),
            Action::Step => player.step(),
            Action::Reset => player.reset(),
            Action::ToggleFreeze => player.toggle_freeze(),
            Action::Seek(frame) => player.seek(frame),
            Action::Skip(seconds) => player.skip(seconds),
            Action::Open(input) => player.open(frames, input)?,
            Action::Edit(edit) => {
                panel.dismiss();
                player.edit(edit);
            }
            Action::Compare(comparison) => player.compare(comparison),
            Action::MoveSplit(position) => player.move_split(position),
            Action::TogglePanel => panel.toggle(),
            Action::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
            Action::LeaveFullScreen => window.set_fullscreen(None),
            Action::SavePng => match snapshot::save(self.swapchain.gpu(), frames, &player.pipeline) {
                Ok(path) => panel.tell(format!("Saved {}", path.display())),
                Err(error) => panel.warn(format!("{error:#}")),
            },
            Action::CopyCommand => {
                let text: String = command::of(player);
                panel.tell(format!("Copied\n{text}"));
                self.egui.set_clipboard_text(text);
            }
            Action::Quit => self.closed = true,
        }
        self.show_title();
        self.repaint_at = Some(Instant::now());
        Ok(())
    }

    /// The panel's events, as far as the first press of a button. A slider ignores a press whose release
    /// comes in the same frame, as a tap on a touchpad does.
    fn take_input(&mut self) -> egui::RawInput {
        let mut input: egui::RawInput = self.egui.egui_input_mut().take();
        let scale: f32 = egui_winit::pixels_per_point(self.egui.egui_ctx(), &self.window);
        let points = egui::vec2(self.size.width as f32, self.size.height as f32) / scale;
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        input.time = Some(self.opened.elapsed().as_secs_f64());
        let is_press =
            |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: true, .. });
        if let Some(press) = input.events.iter().position(is_press) {
            // A frame with any event is followed by another, which takes these.
            self.egui.egui_input_mut().events = input.events.split_off(press + 1);
        }
        input
    }

    fn panel_takes_keys(&self) -> bool {
        self.egui.egui_ctx().text_edit_focused() || self.egui.egui_ctx().any_popup_open()
    }

    fn show_title(&self) {
        let paused: &str = if self.player.is_paused() { " (paused)" } else { "" };
        self.window.set_title(&format!("afterimage: {}{paused}", self.player.name()));
    }
}

fn extent(PhysicalSize { width, height }: PhysicalSize<u32>) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

/// Room for the picture at its own size and for the panel, as far as the screen allows.
fn first_size(event_loop: &ActiveEventLoop, video: &Video, with_panel: bool) -> LogicalSize<f64> {
    let height = f64::from(video.height);
    let picture: [f64; 2] = [(height * panel::aspect(video)).round(), height];
    let [width, height] = if with_panel { panel::around(picture) } else { picture };
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let room =
        |screen: LogicalSize<f64>| SHARE_OF_SCREEN * (screen.width / width).min(screen.height / height);
    let scale: f64 = screen.map(room).filter(|&room| room > 0.0).unwrap_or(1.0).min(1.0);
    LogicalSize::new((width * scale).ceil(), (height * scale).ceil())
}
