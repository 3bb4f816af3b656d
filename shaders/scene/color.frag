#version 460
// A surface's colour alone.

#include "scene/surface.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = surface_color();
}
