#version 460
// The mean of the first few layers.

layout(push_constant) uniform Push { int count; };
layout(binding = 0) uniform sampler2DArray ring;
layout(location = 0) out vec4 color;

void main() {
    vec4 sum = vec4(0.0);
    for (int layer = 0; layer < count; layer++) sum += texelFetch(ring, ivec3(gl_FragCoord.xy, layer), 0);
    color = sum / float(count);
}
