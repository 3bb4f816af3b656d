#version 460
// The panel's shapes and text, whose colours are sRGB-encoded and premultiplied.

#include "pass/curves.glsl"

layout(constant_id = 0) const bool TARGET_ENCODES = false;
layout(binding = 1) uniform sampler2D glyphs;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 target;

void main() {
    target = color * textureLod(glyphs, uv, 0.0);
    if (TARGET_ENCODES) target = decode(SRGB, target);
}
