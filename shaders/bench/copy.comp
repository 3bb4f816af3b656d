#version 460
// Moves memory as fast as a shader can, to measure the device's bandwidth.

layout(local_size_x = 128) in;

layout(binding = 0) restrict readonly buffer Source { uvec4 source[]; };
layout(binding = 1) restrict writeonly buffer Destination { uvec4 destination[]; };

void main() {
    uint index = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 128 + gl_GlobalInvocationID.x;
    destination[index] = source[index];
}
