// The colour of whichever surface the pipeline draws.

#include "scene/shading.glsl"
#include "scene/mesh.glsl"
#include "scene/floor.glsl"
#include "scene/sky.glsl"

vec4 surface_color() {
    return vec4(SURFACE == MESH ? mesh_light() : SURFACE == FLOOR ? floor_light(point.local) : sky_light(point.local), 1.0);
}
