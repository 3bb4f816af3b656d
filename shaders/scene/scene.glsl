// One frame of a scene, as `src/scene/uniforms.rs` writes it.

const int NOW = 0, BEFORE = 1, AFTER = 2;
const int MESH = 0, FLOOR = 1, SKY = 2;
const float PI = 3.14159265;

// What this pipeline draws.
layout(constant_id = 0) const int SURFACE = MESH;

// What the vertex shader hands to the fragment shader.
struct Point {
    // In the object's own space, from -1 to 1. For the floor and the sky, the ray from the eye.
    vec3 local;
    vec3 world;
    vec3 normal;
    // Clip x, y and w, half an interval either side of the frame.
    vec3 before;
    vec3 after;
};

struct Paint {
    vec3 colors[2];
    int pattern;
    float repeats;
};

struct Object {
    mat4 to_world[3];
    vec2 exponents;
    float pattern;
    float repeats;
    vec4 colors[2];
    vec4 shadow_axis;
    vec4 foot;
};

layout(binding = 0) uniform Scene {
    mat4 world_to_clip[3];
    mat4 clip_to_ray;
    vec3 eye;
    float near;
    vec4 sun[3];
    vec2 size;
    int object_count;
    bool outdoors;
    Object objects[24];
} scene;
