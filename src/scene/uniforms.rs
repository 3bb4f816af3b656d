//! One frame of a scene, laid out as `shaders/scene/scene.glsl` reads it.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};

use super::{
    Moment, SceneKind,
    script::{self, Object},
};

const MAX_OBJECTS: usize = 24;
const NEAR: f32 = 0.1;
/// Half the width and height that every frame shows, at a distance of 1. Other shapes than 16:9 show more.
const VIEW: Vec2 = vec2(0.576, 0.324);
const TOWARD_SUN: Vec3 = vec3(-0.55, 0.62, 0.56);

/// Matrices come in threes: at the frame's time, half an interval before and half an interval after.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    world_to_clip: [Mat4; 3],
    /// From (x, y, 1) in clip space to a direction in the world.
    clip_to_ray: Mat4,
    /// With the near plane's distance in w.
    eye: Vec4,
    /// Two directions across the sunlight, and the one toward the sun.
    sun: [Vec4; 3],
    size: Vec2,
    object_count: u32,
    outdoors: u32,
    objects: [Instance; MAX_OBJECTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    to_world: [Mat4; 3],
    /// The two exponents, the pattern and its repeats.
    look: Vec4,
    colors: [Vec4; 2],
    /// The axis of a capsule that stands in for the object, as the sun sees it: its start and its extent.
    shadow_axis: Vec4,
    /// The capsule's lower end and its radius.
    foot: Vec4,
}

impl Uniforms {
    pub(super) fn new(kind: SceneKind, moment: Moment, extent: vk::Extent2D) -> Self {
        let size = vec2(extent.width as f32, extent.height as f32);
        let half_view: Vec2 = size * (VIEW / size).max_element();
        // Vulkan's y points down. Depth is reversed, with the far plane at infinity.
        let projection = Mat4::from_scale(vec3(1.0, -1.0, 1.0))
            * Mat4::perspective_infinite_reverse_rh(2.0 * half_view.y.atan(), size.x / size.y, NEAR);
        let toward_sun: Vec3 = TOWARD_SUN.normalize();
        let across_sun: [Vec3; 2] = toward_sun.any_orthonormal_pair().into();

        let mut uniforms = Self {
            sun: [across_sun[0], across_sun[1], toward_sun].map(|axis| axis.extend(0.0)),
            size,
            outdoors: (kind != SceneKind::Quad).into(),
            ..Self::zeroed()
        };
        for (when, offset) in [0.0, -0.5, 0.5].into_iter().enumerate() {
            let time: f64 = moment.time + offset * moment.interval;
            let [eye, target] = script::camera(kind, time);
            let view = Mat4::look_at_rh(eye, target, Vec3::Y);
            uniforms.world_to_clip[when] = projection * view;
            if when == 0 {
                uniforms.eye = eye.extend(NEAR);
                uniforms.clip_to_ray =
                    view.inverse() * Mat4::from_scale(vec3(half_view.x, -half_view.y, -1.0));
            }
            let mut count: usize = 0;
            script::objects(kind, time, &mut |object| {
                let instance: &mut Instance = &mut uniforms.objects[count];
                if when == 0 {
                    *instance = Instance::new(&object, across_sun);
                }
                instance.to_world[when] =
                    Mat4::from_scale_rotation_translation(object.size, object.rotation, object.position);
                count += 1;
            });
            uniforms.object_count = count as u32;
        }
        uniforms
    }

    pub(super) fn object_count(&self) -> u32 {
        self.object_count
    }
}

impl Instance {
    fn new(object: &Object, across_sun: [Vec3; 2]) -> Self {
        let radius: f32 = (object.size.x + object.size.z) / 2.0;
        let half_axis: Vec3 = object.rotation * Vec3::Y * (object.size.y - radius).max(0.0);
        let half_axis: Vec3 = half_axis * half_axis.y.signum();
        let foot: Vec3 = object.position - half_axis;
        let from_sun = |point: Vec3| Vec2::from(across_sun.map(|axis| axis.dot(point)));
        let channels = |color: u32| Vec4::from(color.rotate_left(8).to_be_bytes().map(f32::from)) / 255.0;
        Self {
            to_world: [Mat4::IDENTITY; 3],
            look: Vec4::new(object.shape[0], object.shape[1], object.pattern as u8 as f32, object.repeats),
            colors: object.colors.map(channels),
            shadow_axis: (from_sun(foot), from_sun(2.0 * half_axis)).into(),
            foot: foot.extend(radius),
        }
    }
}
