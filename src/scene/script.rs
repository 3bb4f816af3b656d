//! Where the camera and every object are at any time.
//!
//! The world has y up and the floor at y = 0. Time stays in f64 until it has become a bounded angle,
//! so that the motion is as smooth after a year as at the start.

use std::f64::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::SceneKind;

const CORAL: u32 = 0xff5a47;
const AMBER: u32 = 0xffb62e;
const TEAL: u32 = 0x14c4b2;
const AZURE: u32 = 0x2f8bff;
const ORCHID: u32 = 0xc05cf2;
const IVORY: u32 = 0xf6efe2;
const STONE: u32 = 0xb9adb0;
const INK: u32 = 0x1f2747;

/// The exponents of a superellipsoid, along its y axis and around it: 1 is round and 0 is square.
type Shape = [f32; 2];
const BALL: Shape = [1.0, 1.0];
const BLOCK: Shape = [0.16, 0.16];
const COLUMN: Shape = [0.06, 1.0];
const BLADE: Shape = [0.6, 1.0];
const SHEET: Shape = [0.001, 0.001];

/// How an object's two colours are laid out. `mesh.glsl` has the same list.
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Bands,
    Segments,
    Checks,
    Tip,
    TestCard,
}

#[derive(Clone, Copy)]
pub(super) struct Object {
    pub shape: Shape,
    /// Half its extent along each of its axes.
    pub size: Vec3,
    pub position: Vec3,
    pub rotation: Quat,
    pub pattern: Pattern,
    /// How often the pattern repeats.
    pub repeats: f32,
    /// As `0xRRGGBB`, sRGB-encoded.
    pub colors: [u32; 2],
}

impl Object {
    fn new(shape: Shape, size: Vec3, position: Vec3) -> Self {
        let (rotation, pattern) = (Quat::IDENTITY, Pattern::Bands);
        Self { shape, size, position, rotation, pattern, repeats: 1.0, colors: [IVORY; 2] }
    }

    fn ball(radius: f32, position: Vec3) -> Self {
        Self::new(BALL, Vec3::splat(radius), position)
    }

    fn painted(self, pattern: Pattern, repeats: f32, colors: [u32; 2]) -> Self {
        Self { pattern, repeats, colors, ..self }
    }

    fn turned(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }
}

/// The angle at `time` of something that turns `speed` radians a second.
fn angle(time: f64, speed: f64) -> f32 {
    (time * speed).rem_euclid(TAU) as f32
}

/// Where the camera is, and what it looks at.
pub(super) fn camera(kind: SceneKind, time: f64) -> [Vec3; 2] {
    match kind {
        SceneKind::Quad => [vec3(0.0, 0.0, 11.5), Vec3::ZERO],
        SceneKind::Arena => [vec3(0.0, 2.9, 11.5), vec3(0.0, 1.75, 0.0)],
        SceneKind::Flyby => {
            let (sway, bob) = (angle(time, 1.1).sin(), angle(time, 0.8).sin());
            let orbit = Quat::from_rotation_y(angle(time, 0.9) - 0.45);
            [orbit * vec3(0.0, 3.0 + 1.1 * bob, 12.0), orbit * vec3(-0.5 * sway, 1.75, 0.0)]
        }
    }
}

/// Gives each object to `add`, in an order that does not depend on the time.
pub(super) fn objects(kind: SceneKind, time: f64, add: &mut impl FnMut(Object)) {
    if kind == SceneKind::Quad {
        quad(time, add);
    } else {
        movers(time, add);
        fan(time, add);
        scenery(add);
    }
}

fn quad(time: f64, add: &mut impl FnMut(Object)) {
    let position = vec3(-1.7 + 2.9 * angle(time, 3.2).sin(), 1.7 * angle(time, 4.8).sin(), 0.0);
    let sheet = Object::new(SHEET, vec3(1.15, 1.15, 0.001), position);
    add(sheet.turned(Quat::from_rotation_z(-angle(time, 3.0))).painted(Pattern::TestCard, 2.0, [IVORY, INK]));
    let ball = Object::ball(1.1, vec3(4.8, 0.0, 0.0))
        .turned(Quat::from_rotation_z(0.4) * Quat::from_rotation_x(0.6));
    add(ball.painted(Pattern::Segments, 6.0, [IVORY, TEAL]));
}

fn movers(time: f64, add: &mut impl FnMut(Object)) {
    // Slow: a ball that rolls to and fro.
    let (radius, rolled) = (0.55, 1.3 * angle(time, 1.0).sin());
    let roll = Quat::from_rotation_z(-rolled / radius) * Quat::from_rotation_x(1.1);
    add(Object::ball(radius, vec3(-1.9 + rolled, radius, 3.0)).turned(roll).painted(
        Pattern::Segments,
        4.0,
        [IVORY, AZURE],
    ));

    // Fast: a ball that passes in front of the still globe, and then behind it.
    let orbit =
        Quat::from_rotation_z(0.3) * Quat::from_rotation_x(0.25) * Quat::from_rotation_y(angle(time, 10.0));
    let ball = Object::ball(0.48, vec3(0.0, 2.75, 0.0) + orbit * vec3(0.0, 0.0, 1.75));
    add(ball.turned(Quat::from_rotation_z(1.1)).painted(Pattern::Bands, 2.0, [AMBER, CORAL]));

    // Crossing: a block and a ball whose paths meet at right angles on the screen.
    let swing: f32 = angle(time, 7.0).sin();
    let tumble = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(0.6 + angle(time, 1.2));
    let block = Object::new(BLOCK, Vec3::splat(0.46), vec3(3.75 + 1.25 * swing, 2.1, 1.5));
    add(block.turned(tumble).painted(Pattern::Checks, 0.68, [IVORY, CORAL]));
    let ball = Object::ball(0.6, vec3(4.45, 2.25 + 1.6 * swing, 0.0));
    add(ball.turned(Quat::from_rotation_z(-0.3)).painted(Pattern::Bands, 2.5, [IVORY, TEAL]));
}

fn fan(time: f64, add: &mut impl FnMut(Object)) {
    let hub = vec3(-4.2, 3.1, 0.0);
    add(Object::ball(0.26, hub));
    for (color, index) in [CORAL, AMBER, TEAL, AZURE, ORCHID].into_iter().zip(0..) {
        let turn = Quat::from_rotation_z((TAU * f64::from(index) / 5.0) as f32 - angle(time, 8.0));
        let blade = Object::new(BLADE, vec3(0.25, 0.68, 0.04), hub + turn * vec3(0.0, 0.88, 0.0));
        add(blade.turned(turn * Quat::from_rotation_y(0.35)).painted(Pattern::Tip, 1.0, [color, IVORY]));
    }
    add(Object::new(COLUMN, vec3(0.09, hub.y / 2.0, 0.09), vec3(hub.x, hub.y / 2.0, -0.25)));
}

fn scenery(add: &mut impl FnMut(Object)) {
    let globe = Object::ball(0.8, vec3(0.0, 2.6, 0.0))
        .turned(Quat::from_rotation_z(-0.4) * Quat::from_rotation_x(0.5));
    add(globe.painted(Pattern::Segments, 8.0, [IVORY, INK]));
    for (x, z, height) in
        [(0.0, 0.0, 1.8), (-7.6, -4.5, 3.6), (-2.7, -7.5, 2.8), (3.3, -7.5, 4.4), (7.9, -4.0, 3.0)]
    {
        let column = Object::new(COLUMN, vec3(0.48, height / 2.0, 0.48), vec3(x, height / 2.0, z));
        add(column.painted(Pattern::Segments, 9.0, [IVORY, STONE]));
    }
    let block =
        Object::new(BLOCK, Vec3::splat(0.36), vec3(1.75, 0.36, 3.4)).turned(Quat::from_rotation_y(0.5));
    add(block.painted(Pattern::Checks, 0.68, [INK, AMBER]));
}
