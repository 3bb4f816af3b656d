//! The event loop, which sleeps whenever nothing is due.

use anyhow::{Result, anyhow};
use winit::{
    application::ApplicationHandler,
    error::EventLoopError,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    platform::run_on_demand::EventLoopExtRunOnDemand,
    window::WindowId,
};

use super::{Launch, Viewer};

struct Program {
    launch: Option<Launch>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

/// The connection to the display. A process can make only one, which opens windows one after another.
pub(in crate::app) struct Desktop(EventLoop<()>);

impl Desktop {
    pub(in crate::app) fn connect() -> Result<Self> {
        #[cfg(target_os = "linux")]
        winit::platform::x11::register_xlib_error_hook(Box::new(|_, event| {
            use x11_dl::xlib::{BadDrawable, BadWindow, XErrorEvent};
            // A driver may still draw to a window that another program has destroyed. winit would take
            // the driver's error for its own, and panic.
            // SAFETY: winit passes on the event that Xlib gave it.
            [BadDrawable, BadWindow].contains(&unsafe { (*event.cast::<XErrorEvent>()).error_code })
        }));
        EventLoop::new().map(Self).map_err(|error| {
            let cause: String = cause(&error);
            anyhow!("no display ({cause}); run this on a desktop, or write a file with `afterimage render`")
        })
    }

    /// Runs a window until it closes. The device is gone by then.
    pub(super) fn run(&mut self, launch: Launch) -> Result<()> {
        let mut program = Program { launch: Some(launch), viewer: None, outcome: Ok(()) };
        let connection = self.0.run_app_on_demand(&mut program);
        program.outcome?;
        connection.map_err(|error| anyhow!("the connection to the display was lost ({})", cause(&error)))
    }
}

/// winit starts its messages with the path of its own source file.
fn cause(error: &EventLoopError) -> String {
    let text: String = error.to_string();
    text.split_once(": ").map_or(&*text, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

impl Program {
    /// Runs `work` on the window, unless that is closing, and ends the loop if it fails or closes it.
    fn with_viewer(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Viewer) -> Result<()>) {
        let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.outcome = work(viewer);
        if self.outcome.is_err() || viewer.is_closed() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Viewer::open(event_loop, launch)) {
            Some(Ok(viewer)) => self.viewer = Some(viewer),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // The last events of an earlier window may still arrive.
        self.with_viewer(event_loop, |viewer| if id == viewer.id() { viewer.handle(event) } else { Ok(()) });
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_viewer(event_loop, |viewer| {
            event_loop.set_control_flow(viewer.update()?.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            Ok(())
        });
    }

    /// The surface and the clipboard must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(viewer) = self.viewer.take().filter(|_| self.outcome.is_ok()) {
            self.outcome = viewer.finish();
        }
    }
}
