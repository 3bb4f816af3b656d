//! Joins a pass to its entry points. build.rs includes this file too.

/// The fragment shader and the compute shader that call the `effect()` in the file `pass`.
pub(super) fn both_stages(pass: &str) -> [String; 2] {
    let preamble: &str = "#version 460\n#extension GL_EXT_control_flow_attributes : require";
    [("fragment", "FRAGMENT_STAGE"), ("compute", "COMPUTE_STAGE")].map(|(file, stage)| {
        format!("{preamble}\n#define {stage}\n#include \"{pass}\"\n#include \"pass/{file}.glsl\"\n")
    })
}
