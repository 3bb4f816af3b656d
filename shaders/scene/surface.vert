#version 460
// Places each vertex three times: now, to draw it, and half an interval either side, for its velocity.

#include "scene/scene.glsl"
#include "pass/curves.glsl"

layout(constant_id = 1) const int LONGITUDES = 32;
layout(constant_id = 2) const int LATITUDES = 16;

layout(location = 0) out Point point;
layout(location = 5) flat out Paint paint;

// Devices' sines are inexact, and a small exponent would turn what should be 0 into nearly 1.
vec2 signed_power(vec2 v, float exponent) {
    return mix(sign(v) * pow(max(abs(v), 0.01), vec2(exponent)), vec2(0.0), lessThan(abs(v), vec2(0.01)));
}

vec3 superellipsoid(vec2 along, vec2 around, vec2 exponents) {
    along = signed_power(along, exponents.x);
    around = signed_power(around, exponents.y);
    return vec3(along.x * around.x, along.y, along.x * around.y);
}

// Bends a grid of longitudes and latitudes into a ball, a block, a column or a blade.
void mesh_vertex(Object object) {
    // The last column is the first again, exactly, so that the seam is closed.
    float longitude = 2.0 * PI * float(gl_VertexIndex % (LONGITUDES + 1) % LONGITUDES) / float(LONGITUDES) - PI;
    float latitude = PI * (float(gl_VertexIndex / (LONGITUDES + 1)) / float(LATITUDES) - 0.5);
    vec2 along = vec2(cos(latitude), sin(latitude)), around = vec2(cos(longitude), sin(longitude));

    vec4 local = vec4(superellipsoid(along, around, object.exponents), 1.0);
    mat3 axes = mat3(object.to_world[NOW]);
    vec3 squared_size = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    vec3 normal = normalize(axes * (superellipsoid(along, around, 2.0 - object.exponents) / squared_size));
    vec4 world = object.to_world[NOW] * local;
    vec4 before = scene.world_to_clip[BEFORE] * (object.to_world[BEFORE] * local);
    vec4 after = scene.world_to_clip[AFTER] * (object.to_world[AFTER] * local);

    gl_Position = scene.world_to_clip[NOW] * world;
    point = Point(local.xyz, world.xyz, normal, before.xyw, after.xyw);
    vec3 colors[2] = {srgb_decode(object.colors[0].rgb), srgb_decode(object.colors[1].rgb)};
    paint = Paint(colors, int(object.pattern), object.repeats);
}

// One triangle over the whole frame. The sky is infinitely far away, so only the camera's turning moves
// it. The floor's inverse distance is linear on the screen, and depth clipping ends it at the horizon.
void backdrop_vertex() {
    vec2 corner = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
    vec3 ray = mat3(scene.clip_to_ray) * vec3(corner, 1.0);
    float inverse_distance = SURFACE == SKY ? 0.0 : -ray.y / scene.eye.y;
    vec4 world = vec4(scene.eye, 1.0) * inverse_distance + vec4(ray, 0.0);
    gl_Position = vec4(corner, scene.near * inverse_distance, 1.0);
    point.local = ray;
    point.before = (scene.world_to_clip[BEFORE] * world).xyw;
    point.after = (scene.world_to_clip[AFTER] * world).xyw;
}

void main() {
    if (SURFACE == MESH) mesh_vertex(scene.objects[gl_InstanceIndex]);
    else backdrop_vertex();
}
