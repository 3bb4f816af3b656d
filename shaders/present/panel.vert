#version 460
// The panel's vertices, fetched from a buffer.

struct Vertex { float x, y, u, v; uint color; };
layout(binding = 0) readonly buffer Vertices { Vertex vertices[]; };
layout(push_constant) uniform Push { vec2 screen_in_points; };

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    Vertex vertex = vertices[gl_VertexIndex];
    uv = vec2(vertex.u, vertex.v);
    color = unpackUnorm4x8(vertex.color);
    gl_Position = vec4(2.0 * vec2(vertex.x, vertex.y) / screen_in_points - 1.0, 0.0, 1.0);
}
