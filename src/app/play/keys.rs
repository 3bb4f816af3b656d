//! The keys, declared once for the window that obeys them and the panel that lists them.

use winit::keyboard::{Key, NamedKey};

use super::Action;

pub(super) struct Shortcut {
    key: Key<&'static str>,
    /// The key's name, as the panel shows it.
    pub(super) label: &'static str,
    pub(super) help: &'static str,
    pub(super) action: Action,
    /// Whether holding the key acts again and again.
    pub(super) repeats: bool,
}

pub(super) static SHORTCUTS: [Shortcut; 12] = [
    named(NamedKey::Space, "Space", "Pause", Action::TogglePause, false),
    letter("N", "Next frame", Action::Step, true),
    named(NamedKey::ArrowLeft, "Left", "Back 5 s", Action::Skip(-5.0), true),
    named(NamedKey::ArrowRight, "Right", "Ahead 5 s", Action::Skip(5.0), true),
    letter("R", "Reset history", Action::Reset, false),
    letter("H", "Freeze history", Action::ToggleFreeze, false),
    letter("S", "Save PNG", Action::SavePng, false),
    letter("C", "Copy command", Action::CopyCommand, false),
    letter("F", "Full screen", Action::ToggleFullScreen, false),
    named(NamedKey::Escape, "Esc", "Leave full screen", Action::LeaveFullScreen, false),
    named(NamedKey::Tab, "Tab", "Hide panel", Action::TogglePanel, false),
    letter("Q", "Quit", Action::Quit, false),
];

/// The shortcut for a key, whatever its case.
pub(super) fn find(pressed: &Key) -> Option<&'static Shortcut> {
    SHORTCUTS.iter().find(|shortcut| match (pressed.as_ref(), &shortcut.key) {
        (Key::Character(pressed), Key::Character(listed)) => pressed.eq_ignore_ascii_case(listed),
        (pressed, listed) => pressed == *listed,
    })
}

const fn letter(label: &'static str, help: &'static str, action: Action, repeats: bool) -> Shortcut {
    Shortcut { key: Key::Character(label), label, help, action, repeats }
}

const fn named(
    key: NamedKey,
    label: &'static str,
    help: &'static str,
    action: Action,
    repeats: bool,
) -> Shortcut {
    Shortcut { key: Key::Named(key), label, help, action, repeats }
}
