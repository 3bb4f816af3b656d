#version 460
// A picture that differs from frame to frame, and is smooth enough for a GPU to compress.

layout(push_constant) uniform Push { uint frame; };
layout(location = 0) out vec4 color;

void main() {
    color = vec4(fract((gl_FragCoord.xyx + 7.0 * float(frame)) / vec3(512.0, 384.0, 1024.0)), 1.0);
}
