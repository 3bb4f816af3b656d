#version 460
// A surface's colour, and how many pixels it moves in one interval.

#include "scene/surface.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 velocity;

void main() {
    color = surface_color();
    // Divided here and not for each vertex, because screen positions are not linear across a triangle.
    vec2 moved = point.after.xy / point.after.z - point.before.xy / point.before.z;
    bool in_front = min(point.before.z, point.after.z) > 0.0;
    velocity = in_front ? moved * 0.5 * scene.size : vec2(0.0);
}
