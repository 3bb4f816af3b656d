//! A pass's code, for both stages.

use crate::gpu::Spirv;

/// One `effect()` function, compiled with each of the two entry points.
#[derive(Clone, Debug)]
pub struct PassShader {
    /// With `shaders/pass/fragment.glsl`.
    pub fragment: Spirv,
    /// With `shaders/pass/compute.glsl`.
    pub compute: Spirv,
}
