//! Display servers of a test's own, and what a user can do on them.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{self, AtomEnum, ConnectionExt, EventMask, Window},
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use crate::{
    screenshot::Screenshot,
    xvfb::{self, Process, SCREEN},
};

const WAYLAND_SOCKET: &str = "wayland-test";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Server {
    X11,
    /// Weston with no screen and no input.
    HeadlessWayland,
    /// Weston in an X11 window, which its one client fills. So that can be resized, typed at and seen.
    NestedWayland,
}

pub struct Desktop {
    server: Server,
    /// Clients before their servers.
    processes: Vec<Process>,
    x11: Option<(String, RustConnection)>,
    folder: TempDir,
}

/// Tries until there is a result, or for much longer than a busy machine needs.
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline: Instant = Instant::now() + Duration::from_secs(60);
    loop {
        match attempt() {
            None if Instant::now() < deadline => thread::sleep(Duration::from_millis(15)),
            result => return result,
        }
    }
}

pub fn spawn(command: &mut Command) -> Process {
    Process(command.spawn().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())))
}

impl Desktop {
    pub fn start(server: Server) -> Self {
        let mut desktop = Self { server, processes: Vec::new(), x11: None, folder: TempDir::new().unwrap() };
        if server != Server::HeadlessWayland {
            let (xvfb, display) = xvfb::start().expect("cannot run Xvfb");
            desktop.processes.push(xvfb);
            desktop.x11 = Some((display.clone(), RustConnection::connect(Some(&display)).unwrap().0));
            // Out of the way, because Weston draws it among the pixels.
            desktop.xdotool(&format!("mousemove {} {}", SCREEN[0], SCREEN[1]));
            let announce: String = format!("touch '{}'", desktop.path("managed").display());
            desktop.serve("openbox", &["--sm-disable", "--startup", &announce], "managed");
        }
        if server != Server::X11 {
            // The kiosk shell shows nothing where there is no keyboard.
            let kind: &str = match server {
                Server::NestedWayland => "--backend=x11-backend.so --shell=kiosk-shell.so",
                _ => "--backend=headless-backend.so",
            };
            let arguments =
                format!("{kind} --no-config --use-pixman --width=640 --height=360 --socket={WAYLAND_SOCKET}");
            desktop.serve("weston", &arguments.split(' ').collect::<Vec<&str>>(), WAYLAND_SOCKET);
        }
        desktop
    }

    /// A file in the working directory of every program here.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A program that will open its windows here.
    pub fn command(&self, program: &str) -> Command {
        let mut command: Command = self.x11_command(program);
        if self.server != Server::X11 {
            command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", WAYLAND_SOCKET);
        }
        command
    }

    /// The window that has the keyboard.
    pub fn focused_window(&self) -> Option<Window> {
        let active: Window =
            *self.property(self.root(), "_NET_ACTIVE_WINDOW")?.value32()?.collect::<Vec<_>>().first()?;
        (active != 0 && self.connection().get_input_focus().ok()?.reply().ok()?.focus == active)
            .then_some(active)
    }

    pub fn has_no_client(&self) -> bool {
        self.server != Server::X11 || self.focused_window().is_none()
    }

    pub fn title(&self, window: Window) -> String {
        String::from_utf8(self.property(window, "_NET_WM_NAME").map(|name| name.value).unwrap_or_default())
            .unwrap()
    }

    /// Nothing, if the window is not wholly on the screen.
    pub fn screenshot(&self, window: Window) -> Option<Screenshot> {
        let size = self.connection().get_geometry(window).ok()?.reply().ok()?;
        let request = self.connection().get_image(
            xproto::ImageFormat::Z_PIXMAP,
            window,
            0,
            0,
            size.width,
            size.height,
            !0,
        );
        let bytes: Vec<u8> = request.ok()?.reply().ok()?.data;
        let pixels = bytes.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect();
        Some(Screenshot { width: size.width.into(), height: size.height.into(), pixels })
    }

    pub fn resize(&self, window: Window, [width, height]: [u32; 2]) {
        let place = xproto::ConfigureWindowAux::new().x(0).y(0).width(width).height(height);
        self.connection().configure_window(window, &place).unwrap().check().unwrap();
    }

    /// What the close button does.
    pub fn close(&self, window: Window) {
        self.message(window, "WM_PROTOCOLS", [self.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    }

    /// What a file manager does, by the XDND protocol.
    pub fn drop_file(&self, window: Window, file: &Path) {
        let (x11, uris) = (self.connection(), self.atom("text/uri-list"));
        let source: Window = x11.generate_id().unwrap();
        let class = xproto::WindowClass::INPUT_ONLY;
        x11.create_window(0, source, self.root(), 0, 0, 1, 1, 0, class, 0, &Default::default()).unwrap();
        x11.set_selection_owner(source, self.atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        self.message(window, "XdndEnter", [source, 5 << 24, uris, 0, 0]);
        self.message(window, "XdndPosition", [source, 0, 0, 0, self.atom("XdndActionCopy")]);
        let request = eventually(|| match x11.poll_for_event().unwrap()? {
            Event::SelectionRequest(request) => Some(request),
            _ => None,
        });
        let xproto::SelectionRequestEvent { time, requestor, selection, target, property, .. } =
            request.unwrap();
        let list: String = format!("file://{}\r\n", file.display().to_string().replace(' ', "%20"));
        x11.change_property8(xproto::PropMode::REPLACE, requestor, property, uris, list.as_bytes()).unwrap();
        let response_type: u8 = xproto::SELECTION_NOTIFY_EVENT;
        let answer = xproto::SelectionNotifyEvent {
            response_type,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        x11.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
        self.message(window, "XdndDrop", [source, 0, 0, 0, 0]);
    }

    pub fn xdotool(&self, words: &str) {
        let mut xdotool = spawn(self.x11_command("xdotool").args(words.split_whitespace()));
        assert!(xdotool.0.wait().unwrap().success(), "xdotool {words}");
    }

    pub fn clipboard(&self) -> String {
        let output = self.x11_command("xclip").args(["-o", "-selection", "clipboard"]).output();
        String::from_utf8(output.expect("cannot run xclip").stdout).unwrap()
    }

    fn x11_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let folder: &Path = self.folder.path();
        command.current_dir(folder).env("XDG_RUNTIME_DIR", folder).env("XDG_CONFIG_HOME", folder);
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").env_remove("DISPLAY");
        command
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .envs(self.x11.as_ref().map(|(display, _)| ("DISPLAY", display)));
        command
    }

    /// Starts a server, which makes the file `ready` when it is.
    fn serve(&mut self, program: &str, arguments: &[&str], ready: &str) {
        let log = File::create(self.path("server.log")).unwrap();
        let process = spawn(self.x11_command(program).args(arguments).stdout(Stdio::null()).stderr(log));
        self.processes.insert(0, process);
        let started: bool = eventually(|| self.path(ready).exists().then_some(())).is_some();
        assert!(started, "{program} did not start: {:?}", std::fs::read_to_string(self.path("server.log")));
    }

    fn connection(&self) -> &RustConnection {
        &self.x11.as_ref().expect("a headless server cannot be seen or touched").1
    }

    fn root(&self) -> Window {
        self.connection().setup().roots[0].root
    }

    fn atom(&self, name: &str) -> u32 {
        self.connection().intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn property(&self, window: Window, name: &str) -> Option<xproto::GetPropertyReply> {
        self.connection()
            .get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 1024)
            .ok()?
            .reply()
            .ok()
    }

    fn message(&self, window: Window, name: &str, data: [u32; 5]) {
        let event = xproto::ClientMessageEvent::new(32, window, self.atom(name), data);
        self.connection().send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }
}
