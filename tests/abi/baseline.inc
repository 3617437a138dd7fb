/* The ABI on 64-bit Linux, as written by tests/abi/record. assertions.h says what each line asserts. */
#include <sheaf/batch.h>
#include <sheaf/camera.h>
#include <sheaf/connect.h>
#include <sheaf/direct.h>
#include <sheaf/gate.h>
#include <sheaf/host.h>
#include <sheaf/light.h>
#include <sheaf/material.h>
#include <sheaf/medium.h>
#include <sheaf/member.h>
#include <sheaf/memory.h>
#include <sheaf/paths.h>
#include <sheaf/phase.h>
#include <sheaf/plugin.h>
#include <sheaf/rays.h>
#include <sheaf/scene.h>
#include <sheaf/strategy.h>
#include <sheaf/texture.h>
#include <sheaf/tile.h>
#include <sheaf/tracking.h>
#include <sheaf/traits.h>
#include <sheaf/uneven.h>
#include <sheaf/voxels.h>
#include <sheaf/walk.h>
#include <sheaf/walker.h>
#include <libsheaf.h>

FROZEN(sheaf_vec3, 12, 4);
FIELD(sheaf_vec3, x, 0, float);
FIELD(sheaf_vec3, y, 4, float);
FIELD(sheaf_vec3, z, 8, float);

FROZEN(sheaf_dvec3, 24, 8);
FIELD(sheaf_dvec3, x, 0, double);
FIELD(sheaf_dvec3, y, 8, double);
FIELD(sheaf_dvec3, z, 16, double);

FROZEN(sheaf_mat3, 36, 4);
FIELD(sheaf_mat3, row, 0, sheaf_vec3[3]);

FROZEN(sheaf_vec3s, 1536, 64);
FIELD(sheaf_vec3s, x, 0, float[128]);
FIELD(sheaf_vec3s, y, 512, float[128]);
FIELD(sheaf_vec3s, z, 1024, float[128]);

FROZEN(sheaf_dvec3s, 3072, 64);
FIELD(sheaf_dvec3s, x, 0, double[128]);
FIELD(sheaf_dvec3s, y, 1024, double[128]);
FIELD(sheaf_dvec3s, z, 2048, double[128]);

FROZEN(sheaf_moments, 1024, 64);
FIELD(sheaf_moments, wavelength, 0, float[128]);
FIELD(sheaf_moments, time, 512, float[128]);

FROZEN(sheaf_point, 28, 4);
FIELD(sheaf_point, position, 0, sheaf_vec3);
FIELD(sheaf_point, axis, 12, sheaf_vec3);
FIELD(sheaf_point, cone_cosine, 24, float);

FROZEN(sheaf_parallelogram, 36, 4);
FIELD(sheaf_parallelogram, corner, 0, sheaf_vec3);
FIELD(sheaf_parallelogram, edge_u, 12, sheaf_vec3);
FIELD(sheaf_parallelogram, edge_v, 24, sheaf_vec3);

FROZEN(sheaf_box, 48, 4);
FIELD(sheaf_box, corner, 0, sheaf_vec3);
FIELD(sheaf_box, edges, 12, sheaf_vec3[3]);

FROZEN(sheaf_distant, 4, 1);
FIELD(sheaf_distant, parallel, 0, bool);
FIELD(sheaf_distant, visible, 1, bool);
FIELD(sheaf_distant, lighting, 2, bool);
FIELD(sheaf_distant, disc, 3, bool);

FROZEN(sheaf_smooth_dielectric, 8, 4);
FIELD(sheaf_smooth_dielectric, eta, 0, float);
FIELD(sheaf_smooth_dielectric, cauchy, 4, float);

FROZEN(sheaf_ground, 48, 8);
FIELD(sheaf_ground, centre, 0, sheaf_dvec3);
FIELD(sheaf_ground, radius, 24, double);
FIELD(sheaf_ground, material, 32, const struct sheaf_plugin *);
FIELD(sheaf_ground, yields, 40, bool);

FROZEN(sheaf_homogeneous, 28, 4);
FIELD(sheaf_homogeneous, sigma_s, 0, sheaf_vec3);
FIELD(sheaf_homogeneous, sigma_t, 12, sheaf_vec3);
FIELD(sheaf_homogeneous, g, 24, float);
NUMBER(SHEAF_STRATEGY, 1);
NUMBER(SHEAF_LIGHT, 2);
NUMBER(SHEAF_MATERIAL, 3);
NUMBER(SHEAF_MEDIUM, 4);
NUMBER(SHEAF_GATE, 5);
NUMBER(SHEAF_PARAM_BOOL, 1);
NUMBER(SHEAF_PARAM_INT, 2);
NUMBER(SHEAF_PARAM_FLOAT, 3);
NUMBER(SHEAF_PARAM_COLOR, 4);
NUMBER(SHEAF_PARAM_POINT, 5);
NUMBER(SHEAF_PARAM_VECTOR, 6);
NUMBER(SHEAF_PARAM_STRING, 7);
NUMBER(SHEAF_PARAM_COLOR_MAP, 8);
NUMBER(SHEAF_PARAM_FLOAT_MAP, 9);
NUMBER(SHEAF_PARAM_IMAGE, 10);
NUMBER(SHEAF_PARAM_VOXELS, 11);

FROZEN(sheaf_param, 64, 8);
FIELD(sheaf_param, name, 0, const char *);
FIELD(sheaf_param, type, 8, uint32_t);
FIELD(sheaf_param, offset, 12, uint32_t);
FIELD(sheaf_param, minimum, 16, double);
FIELD(sheaf_param, maximum, 24, double);
FIELD(sheaf_param, help, 32, const char *);
FIELD(sheaf_param, fallback, 40, double[3]);

SIZED(sheaf_setup, 88, 8);
FIELD(sheaf_setup, size, 0, uint32_t);
FIELD(sheaf_setup, scene, 8, const sheaf_scene *);
FIELD(sheaf_setup, shape, 16, const sheaf_shape *);
FIELD(sheaf_setup, refuse, 24, bool (*)(const struct sheaf_setup *, const char *, ...));
FIELD(sheaf_setup, frame, 32, sheaf_box);
FIELD(sheaf_setup, outer_eta, 80, float);
FIELD(sheaf_setup, outer_cauchy, 84, float);

SIZED(sheaf_plugin, 72, 8);
FIELD(sheaf_plugin, size, 0, uint32_t);
FIELD(sheaf_plugin, kind, 4, uint32_t);
FIELD(sheaf_plugin, name, 8, const char *);
FIELD(sheaf_plugin, help, 16, const char *);
FIELD(sheaf_plugin, params, 24, const sheaf_param *);
FIELD(sheaf_plugin, instance_size, 32, size_t);
FIELD(sheaf_plugin, init, 40, bool (*)(void *, const sheaf_setup *));
FIELD(sheaf_plugin, destroy, 48, void (*)(void *));
FIELD(sheaf_plugin, trait, 56, const void *(*)(const void *, const char *));
FIELD(sheaf_plugin, table, 64, const void *);

FROZEN(sheaf_module, 16, 8);
FIELD(sheaf_module, abi_major, 0, uint32_t);
FIELD(sheaf_module, abi_minor, 4, uint32_t);
FIELD(sheaf_module, plugins, 8, const sheaf_plugin *const *);

FROZEN(sheaf_object, 24, 8);
FIELD(sheaf_object, plugin, 0, const sheaf_plugin *);
FIELD(sheaf_object, self, 8, const void *);
FIELD(sheaf_object, name, 16, const char *);

FROZEN(sheaf_emission, 10816, 64);
FIELD(sheaf_emission, count, 0, uint32_t);
FIELD(sheaf_emission, target, 64, sheaf_vec3s);
FIELD(sheaf_emission, moment, 1600, sheaf_moments);
FIELD(sheaf_emission, u, 2624, float[2][128]);
FIELD(sheaf_emission, position, 3648, sheaf_vec3s);
FIELD(sheaf_emission, normal, 5184, sheaf_vec3s);
FIELD(sheaf_emission, direction, 6720, sheaf_vec3s);
FIELD(sheaf_emission, value, 8256, sheaf_vec3s);
FIELD(sheaf_emission, position_density, 9792, float[128]);
FIELD(sheaf_emission, direction_density, 10304, float[128]);
TYPE(sheaf_emission_call, void (const void *, sheaf_emission *));

SIZED(sheaf_light, 56, 8);
FIELD(sheaf_light, size, 0, uint32_t);
FIELD(sheaf_light, power, 8, sheaf_vec3 (*)(const void *));
FIELD(sheaf_light, place, 16, sheaf_emission_call *);
FIELD(sheaf_light, emit, 24, sheaf_emission_call *);
FIELD(sheaf_light, evaluate, 32, sheaf_emission_call *);
FIELD(sheaf_light, place_for, 40, sheaf_emission_call *);
FIELD(sheaf_light, density_for, 48, sheaf_emission_call *);

FROZEN(sheaf_uvs, 4096, 64);
FIELD(sheaf_uvs, u, 0, float[128]);
FIELD(sheaf_uvs, v, 512, float[128]);
FIELD(sheaf_uvs, position, 1024, sheaf_vec3s);
FIELD(sheaf_uvs, normal, 2560, sheaf_vec3s);

SIZED(sheaf_texture, 56, 8);
FIELD(sheaf_texture, size, 0, uint32_t);
FIELD(sheaf_texture, mean, 4, sheaf_vec3);
FIELD(sheaf_texture, least, 16, sheaf_vec3);
FIELD(sheaf_texture, most, 28, sheaf_vec3);
FIELD(sheaf_texture, look_up, 40, void (*)(const struct sheaf_texture *, uint32_t, const sheaf_uvs *, sheaf_vec3s *));
FIELD(sheaf_texture, heights, 48, bool);

FROZEN(sheaf_map, 24, 8);
FIELD(sheaf_map, constant, 0, sheaf_vec3);
FIELD(sheaf_map, texture, 16, const sheaf_texture *);

FROZEN(sheaf_image, 16, 8);
FIELD(sheaf_image, width, 0, uint32_t);
FIELD(sheaf_image, height, 4, uint32_t);
FIELD(sheaf_image, pixels, 8, const float *);
NUMBER(SHEAF_LOBE_ROUGH, 1);
NUMBER(SHEAF_LOBE_SPECULAR, 2);
NUMBER(SHEAF_LOBE_PASS, 4);

FROZEN(sheaf_scatter, 21568, 64);
FIELD(sheaf_scatter, count, 0, uint32_t);
FIELD(sheaf_scatter, from_light, 4, uint32_t);
FIELD(sheaf_scatter, uv, 64, sheaf_uvs);
FIELD(sheaf_scatter, tangent, 4160, sheaf_vec3s);
FIELD(sheaf_scatter, thickness, 5696, float[128]);
FIELD(sheaf_scatter, smooth, 6208, sheaf_vec3s);
FIELD(sheaf_scatter, sway, 7744, float[128]);
FIELD(sheaf_scatter, plane, 8256, sheaf_vec3s);
FIELD(sheaf_scatter, moment, 9792, sheaf_moments);
FIELD(sheaf_scatter, position, 10816, sheaf_vec3s);
FIELD(sheaf_scatter, normal, 12352, sheaf_vec3s);
FIELD(sheaf_scatter, back, 13888, sheaf_vec3s);
FIELD(sheaf_scatter, u, 15424, float[3][128]);
FIELD(sheaf_scatter, onward, 16960, sheaf_vec3s);
FIELD(sheaf_scatter, value, 18496, sheaf_vec3s);
FIELD(sheaf_scatter, density, 20032, float[128]);
FIELD(sheaf_scatter, reverse, 20544, float[128]);
FIELD(sheaf_scatter, lobe, 21056, uint32_t[128]);
TYPE(sheaf_scatter_call, void (const void *, sheaf_scatter *));

SIZED(sheaf_material, 40, 8);
FIELD(sheaf_material, size, 0, uint32_t);
FIELD(sheaf_material, lobes, 8, uint32_t (*)(const void *));
FIELD(sheaf_material, evaluate, 16, sheaf_scatter_call *);
FIELD(sheaf_material, sample, 24, sheaf_scatter_call *);
FIELD(sheaf_material, diffuse, 32, sheaf_scatter_call *);

FROZEN(sheaf_flight, 11328, 64);
FIELD(sheaf_flight, count, 0, uint32_t);
FIELD(sheaf_flight, care, 4, float);
FIELD(sheaf_flight, overflows, 8, uint32_t);
FIELD(sheaf_flight, work, 12, float);
FIELD(sheaf_flight, moment, 64, sheaf_moments);
FIELD(sheaf_flight, origin, 1088, sheaf_vec3s);
FIELD(sheaf_flight, direction, 2624, sheaf_vec3s);
FIELD(sheaf_flight, length, 4160, float[128]);
FIELD(sheaf_flight, seed, 4672, uint32_t[128]);
FIELD(sheaf_flight, u, 5184, float[128]);
FIELD(sheaf_flight, carried, 5696, sheaf_vec3s);
FIELD(sheaf_flight, transmittance, 7232, sheaf_vec3s);
FIELD(sheaf_flight, scattering, 8768, sheaf_vec3s);
FIELD(sheaf_flight, distance, 10304, float[128]);
FIELD(sheaf_flight, extinction, 10816, float[128]);
TYPE(sheaf_flight_call, void (const void *, sheaf_flight *));

SIZED(sheaf_medium, 56, 8);
FIELD(sheaf_medium, size, 0, uint32_t);
FIELD(sheaf_medium, scatters, 8, bool (*)(const void *));
FIELD(sheaf_medium, transmit, 16, sheaf_flight_call *);
FIELD(sheaf_medium, collide, 24, sheaf_flight_call *);
FIELD(sheaf_medium, evaluate, 32, sheaf_scatter_call *);
FIELD(sheaf_medium, sample, 40, sheaf_scatter_call *);
FIELD(sheaf_medium, settle, 48, bool (*)(void *, const sheaf_setup *));

FROZEN(sheaf_lit, 16, 8);
FIELD(sheaf_lit, light, 0, int32_t);
FIELD(sheaf_lit, gather, 8, sheaf_flight_call *);

FROZEN(sheaf_holdout, 16, 8);
FIELD(sheaf_holdout, measure, 0, sheaf_flight_call *);
FIELD(sheaf_holdout, black_beyond, 8, bool);
FIELD(sheaf_holdout, clear_ground, 9, bool);

SIZED(sheaf_memory, 40, 8);
FIELD(sheaf_memory, size, 0, uint32_t);
FIELD(sheaf_memory, generation, 4, uint32_t);
FIELD(sheaf_memory, bytes, 8, void *);
FIELD(sheaf_memory, length, 16, size_t);
FIELD(sheaf_memory, kept, 24, size_t);
FIELD(sheaf_memory, resize, 32, bool (*)(struct sheaf_memory *, size_t));

SIZED(sheaf_keeper, 56, 8);
FIELD(sheaf_keeper, size, 0, uint32_t);
FIELD(sheaf_keeper, format, 8, const char *);
FIELD(sheaf_keeper, name_space, 16, uint64_t (*)(const void *));
FIELD(sheaf_keeper, open, 24, const char *(*)(const void *, sheaf_memory *));
FIELD(sheaf_keeper, learn, 32, void (*)(const void *, sheaf_memory *, const void *, size_t));
FIELD(sheaf_keeper, describe, 40, void (*)(const sheaf_memory *, char *, size_t));
FIELD(sheaf_keeper, is_whole, 48, bool (*)(const void *, const sheaf_memory *));
NUMBER(SHEAF_MESH, 1);
NUMBER(SHEAF_SPHERE, 2);
NUMBER(SHEAF_GROUND, 3);

FROZEN(sheaf_coverage, 32, 8);
FIELD(sheaf_coverage, opacity, 0, sheaf_map);
FIELD(sheaf_coverage, cutoff, 24, float);

FROZEN(sheaf_placement, 92, 4);
FIELD(sheaf_placement, from_own, 0, sheaf_mat3);
FIELD(sheaf_placement, to_own, 36, sheaf_mat3);
FIELD(sheaf_placement, origin, 72, sheaf_vec3);
FIELD(sheaf_placement, magnitude, 84, float);
FIELD(sheaf_placement, mirrors, 88, bool);

SIZED(sheaf_shape, 312, 8);
FIELD(sheaf_shape, size, 0, uint32_t);
FIELD(sheaf_shape, kind, 4, uint32_t);
FIELD(sheaf_shape, material, 8, int32_t);
FIELD(sheaf_shape, light, 12, int32_t);
FIELD(sheaf_shape, inside, 16, int32_t);
FIELD(sheaf_shape, outside, 20, int32_t);
FIELD(sheaf_shape, ball, 24, int32_t);
FIELD(sheaf_shape, mirror, 28, int32_t);
FIELD(sheaf_shape, disperses, 32, bool);
FIELD(sheaf_shape, charted, 33, bool);
FIELD(sheaf_shape, squared, 34, bool);
FIELD(sheaf_shape, reach, 36, float);
FIELD(sheaf_shape, centre, 40, sheaf_vec3);
FIELD(sheaf_shape, radius, 52, float);
FIELD(sheaf_shape, low, 56, sheaf_vec3);
FIELD(sheaf_shape, high, 68, sheaf_vec3);
FIELD(sheaf_shape, coverage, 80, const sheaf_coverage *);
FIELD(sheaf_shape, normal_map, 88, const sheaf_texture *);
FIELD(sheaf_shape, overlap, 96, const struct sheaf_overlap *);
FIELD(sheaf_shape, vertex_count, 104, uint32_t);
FIELD(sheaf_shape, triangle_count, 108, uint32_t);
FIELD(sheaf_shape, positions, 112, const sheaf_vec3 *);
FIELD(sheaf_shape, normals, 120, const sheaf_vec3 *);
FIELD(sheaf_shape, sways, 128, const float *);
FIELD(sheaf_shape, indices, 136, const uint32_t *);
FIELD(sheaf_shape, uvs, 144, const float *);
FIELD(sheaf_shape, placement, 152, const sheaf_placement *);
FIELD(sheaf_shape, from_unit, 160, sheaf_mat3);
FIELD(sheaf_shape, to_unit, 196, sheaf_mat3);
FIELD(sheaf_shape, from_globe, 232, sheaf_mat3);
FIELD(sheaf_shape, to_globe, 268, sheaf_mat3);
FIELD(sheaf_shape, round, 304, bool);
FIELD(sheaf_shape, inverted, 305, bool);

FROZEN(sheaf_ball, 28, 4);
FIELD(sheaf_ball, centre, 0, sheaf_vec3);
FIELD(sheaf_ball, radius, 12, float);
FIELD(sheaf_ball, glass, 16, sheaf_smooth_dielectric);
FIELD(sheaf_ball, shape, 24, int32_t);

FROZEN(sheaf_mirror, 28, 4);
FIELD(sheaf_mirror, point, 0, sheaf_vec3);
FIELD(sheaf_mirror, normal, 12, sheaf_vec3);
FIELD(sheaf_mirror, shape, 24, int32_t);

FROZEN(sheaf_source, 72, 8);
FIELD(sheaf_source, object, 0, sheaf_object);
FIELD(sheaf_source, shape, 24, int32_t);
FIELD(sheaf_source, medium, 28, int32_t);
FIELD(sheaf_source, event, 32, uint32_t);
FIELD(sheaf_source, probability, 36, float);
FIELD(sheaf_source, low, 40, sheaf_vec3);
FIELD(sheaf_source, high, 52, sheaf_vec3);
FIELD(sheaf_source, straddles, 64, bool);
FIELD(sheaf_source, flame, 65, bool);
FIELD(sheaf_source, unseen, 66, bool);
FIELD(sheaf_source, id, 68, uint32_t);

FROZEN(sheaf_camera, 112, 4);
FIELD(sheaf_camera, width, 0, uint32_t);
FIELD(sheaf_camera, height, 4, uint32_t);
FIELD(sheaf_camera, medium, 8, int32_t);
FIELD(sheaf_camera, to_image, 12, sheaf_mat3);
FIELD(sheaf_camera, from_image, 48, sheaf_mat3);
FIELD(sheaf_camera, pixels_per_steradian, 84, float);
FIELD(sheaf_camera, aperture, 88, sheaf_pair);
FIELD(sheaf_camera, convergence, 96, float);
FIELD(sheaf_camera, centre, 100, sheaf_pair);
FIELD(sheaf_camera, orthographic, 108, bool);

FROZEN(sheaf_filter, 10252, 4);
FIELD(sheaf_filter, span, 0, uint32_t);
FIELD(sheaf_filter, weight, 4, float[1024]);
FIELD(sheaf_filter, cumulative, 4100, float[1025]);
FIELD(sheaf_filter, size, 8200, float);
FIELD(sheaf_filter, guide, 8204, uint16_t[1024]);

FROZEN(sheaf_extent, 40, 4);
FIELD(sheaf_extent, low, 0, sheaf_vec3);
FIELD(sheaf_extent, high, 12, sheaf_vec3);
FIELD(sheaf_extent, view_centre, 24, sheaf_vec3);
FIELD(sheaf_extent, view_radius, 36, float);

SIZED(sheaf_scene, 224, 8);
FIELD(sheaf_scene, size, 0, uint32_t);
FIELD(sheaf_scene, shape_count, 4, uint32_t);
FIELD(sheaf_scene, light_count, 8, uint32_t);
FIELD(sheaf_scene, material_count, 12, uint32_t);
FIELD(sheaf_scene, medium_count, 16, uint32_t);
FIELD(sheaf_scene, ball_count, 20, uint32_t);
FIELD(sheaf_scene, mirror_count, 24, uint32_t);
FIELD(sheaf_scene, shapes, 32, const sheaf_shape *const *);
FIELD(sheaf_scene, lights, 40, const sheaf_source *);
FIELD(sheaf_scene, materials, 48, const sheaf_object *);
FIELD(sheaf_scene, media, 56, const sheaf_object *);
FIELD(sheaf_scene, balls, 64, const sheaf_ball *);
FIELD(sheaf_scene, mirrors, 72, const sheaf_mirror *);
FIELD(sheaf_scene, camera, 80, const sheaf_camera *);
FIELD(sheaf_scene, filter, 88, const sheaf_filter *[2]);
FIELD(sheaf_scene, min_depth, 104, uint32_t);
FIELD(sheaf_scene, max_depth, 108, uint32_t);
FIELD(sheaf_scene, roulette_depth, 112, uint32_t);
FIELD(sheaf_scene, near_distance, 116, float);
FIELD(sheaf_scene, light_in_view, 120, float);
FIELD(sheaf_scene, outdoors, 124, bool);
FIELD(sheaf_scene, backdrop_count, 128, uint32_t);
FIELD(sheaf_scene, backdrops, 136, const sheaf_object *);
FIELD(sheaf_scene, extent, 144, sheaf_extent);
FIELD(sheaf_scene, ground, 184, const sheaf_ground *);
FIELD(sheaf_scene, light_ids, 192, uint32_t);
FIELD(sheaf_scene, eye, 200, sheaf_dvec3);
NUMBER(SHEAF_POINT_LIGHT, 0);
NUMBER(SHEAF_FOCUSED_LIGHT, 1);
NUMBER(SHEAF_AREA_LIGHT, 2);
NUMBER(SHEAF_VOLUME_LIGHT, 3);
NUMBER(SHEAF_BALL_REFLECT, 4);
NUMBER(SHEAF_BALL_TRANSMIT, 5);
NUMBER(SHEAF_BALL_INTERNAL, 6);
NUMBER(SHEAF_FLAT_MIRROR, 7);
NUMBER(SHEAF_SPECULAR, 8);
NUMBER(SHEAF_ROUGH, 9);
NUMBER(SHEAF_NEAR_FOG, 10);
NUMBER(SHEAF_FOG, 11);
NUMBER(SHEAF_EYE, 12);
NUMBER(SHEAF_PARALLEL_LIGHT, 13);
NUMBER(SHEAF_SKY_LIGHT, 14);
NUMBER(SHEAF_BACKDROP, 15);
NUMBER(SHEAF_EVENT_COUNT, 16);

FROZEN(sheaf_ownership, 24, 8);
FIELD(sheaf_ownership, next, 0, const uint16_t (*)[16]);
FIELD(sheaf_ownership, ahead, 8, const uint16_t *);
FIELD(sheaf_ownership, later, 16, const uint16_t *);

FROZEN(sheaf_pile, 32, 8);
FIELD(sheaf_pile, records, 0, const void *);
FIELD(sheaf_pile, size, 8, size_t);
FIELD(sheaf_pile, paths, 16, uint32_t);
FIELD(sheaf_pile, index, 24, void *);

SIZED(sheaf_job, 88, 8);
FIELD(sheaf_job, size, 0, uint32_t);
FIELD(sheaf_job, host, 8, const sheaf_host *);
FIELD(sheaf_job, scene, 16, const sheaf_scene *);
FIELD(sheaf_job, own, 24, const sheaf_ownership *);
FIELD(sheaf_job, pass, 32, uint32_t);
FIELD(sheaf_job, stream, 36, uint32_t);
FIELD(sheaf_job, radius, 40, float);
FIELD(sheaf_job, mixed, 44, bool);
FIELD(sheaf_job, splits, 45, bool);
FIELD(sheaf_job, work, 48, double);
FIELD(sheaf_job, care, 56, float);
FIELD(sheaf_job, memory, 64, const sheaf_memory *);
FIELD(sheaf_job, learns, 72, bool);
FIELD(sheaf_job, pile, 80, const sheaf_pile *);

FROZEN(sheaf_rays, 5184, 64);
FIELD(sheaf_rays, count, 0, uint32_t);
FIELD(sheaf_rays, moment, 64, sheaf_moments);
FIELD(sheaf_rays, origin, 1088, sheaf_vec3s);
FIELD(sheaf_rays, direction, 2624, sheaf_vec3s);
FIELD(sheaf_rays, length, 4160, float[128]);
FIELD(sheaf_rays, medium, 4672, int32_t[128]);

FROZEN(sheaf_coordinates, 1024, 64);
FIELD(sheaf_coordinates, u, 0, float[128]);
FIELD(sheaf_coordinates, v, 512, float[128]);

FROZEN(sheaf_vertices, 13312, 64);
FIELD(sheaf_vertices, position, 0, sheaf_vec3s);
FIELD(sheaf_vertices, normal, 1536, sheaf_vec3s);
FIELD(sheaf_vertices, shading, 3072, sheaf_vec3s);
FIELD(sheaf_vertices, distance, 4608, float[128]);
FIELD(sheaf_vertices, offset, 5120, float[128]);
FIELD(sheaf_vertices, shape, 5632, int32_t[128]);
FIELD(sheaf_vertices, scatterer, 6144, int32_t[128]);
FIELD(sheaf_vertices, lobes, 6656, uint32_t[128]);
FIELD(sheaf_vertices, inside, 7168, int32_t[128]);
FIELD(sheaf_vertices, outside, 7680, int32_t[128]);
FIELD(sheaf_vertices, uv, 8192, sheaf_coordinates);
FIELD(sheaf_vertices, tangent, 9216, sheaf_vec3s);
FIELD(sheaf_vertices, smooth, 10752, sheaf_vec3s);
FIELD(sheaf_vertices, thickness, 12288, float[128]);
FIELD(sheaf_vertices, sway, 12800, float[128]);

FROZEN(sheaf_receivers, 3136, 64);
FIELD(sheaf_receivers, count, 0, uint32_t);
FIELD(sheaf_receivers, global_share, 4, float);
FIELD(sheaf_receivers, position, 64, sheaf_vec3s);
FIELD(sheaf_receivers, normal, 1600, sheaf_vec3s);

FROZEN(sheaf_deposits, 2624, 64);
FIELD(sheaf_deposits, count, 0, uint32_t);
FIELD(sheaf_deposits, x, 4, float[128]);
FIELD(sheaf_deposits, y, 516, float[128]);
FIELD(sheaf_deposits, value, 1088, sheaf_vec3s);

FROZEN(sheaf_lots, 2560, 64);
FIELD(sheaf_lots, place, 0, double[128]);
FIELD(sheaf_lots, weight, 1024, float[128]);
FIELD(sheaf_lots, tag, 1536, uint64_t[128]);

SIZED(sheaf_host, 280, 8);
FIELD(sheaf_host, size, 0, uint32_t);
FIELD(sheaf_host, extension, 8, const void *(*)(const char *));
FIELD(sheaf_host, intersect, 16, void (*)(sheaf_job *, const sheaf_rays *, sheaf_vertices *));
FIELD(sheaf_host, attenuate, 24, void (*)(sheaf_job *, sheaf_rays *, sheaf_vec3s *));
FIELD(sheaf_host, pick, 32, void (*)(sheaf_job *, uint32_t, const float *, int32_t *));
FIELD(sheaf_host, place, 40, void (*)(sheaf_job *, const int32_t *, sheaf_emission *));
FIELD(sheaf_host, emit, 48, void (*)(sheaf_job *, const int32_t *, sheaf_emission *));
FIELD(sheaf_host, shine, 56, void (*)(sheaf_job *, const int32_t *, sheaf_emission *));
FIELD(sheaf_host, transmit, 64, void (*)(sheaf_job *, const int32_t *, sheaf_flight *));
FIELD(sheaf_host, scatter, 72, void (*)(sheaf_job *, const int32_t *, sheaf_scatter *));
FIELD(sheaf_host, launch, 80, void (*)(sheaf_job *, sheaf_walk *, const int32_t *, const sheaf_emission *));
FIELD(sheaf_host, trace, 88, void (*)(sheaf_job *, sheaf_walk *));
FIELD(sheaf_host, land, 96, void (*)(sheaf_job *, sheaf_walk *));
FIELD(sheaf_host, turn, 104, void (*)(sheaf_job *, sheaf_walk *));
FIELD(sheaf_host, bend, 112, void (*)(sheaf_job *, const sheaf_walk *, const sheaf_vertices *, sheaf_link *));
FIELD(sheaf_host, weigh, 120, void (*)(sheaf_job *, const sheaf_ends *, sheaf_vec3s *));
FIELD(sheaf_host, deposit, 128, void (*)(sheaf_job *, const sheaf_deposits *));
FIELD(sheaf_host, keep, 136, void *(*)(sheaf_job *, size_t, float, float, float, float));
FIELD(sheaf_host, cross, 144, void (*)(sheaf_job *, const sheaf_crossings *));
FIELD(sheaf_host, store, 152, void *(*)(sheaf_job *, const sheaf_walk *, size_t, uint32_t, sheaf_vec3, size_t));
FIELD(sheaf_host, recall, 160, void (*)(sheaf_job *, const sheaf_walk *, size_t, sheaf_vec3, sheaf_pair, sheaf_nearby *));
FIELD(sheaf_host, locate, 168, void (*)(sheaf_job *, sheaf_rays *));
FIELD(sheaf_host, book_diffuse, 176, void (*)(sheaf_job *, uint32_t, sheaf_vec3));
FIELD(sheaf_host, halted, 184, bool (*)(sheaf_job *));
FIELD(sheaf_host, pick_for, 192, void (*)(sheaf_job *, const sheaf_receivers *, const float *, const float *, int32_t *, float *));
FIELD(sheaf_host, chance_for, 200, void (*)(sheaf_job *, const sheaf_receivers *, const int32_t *, float *));
FIELD(sheaf_host, approach, 208, void (*)(sheaf_job *, const int32_t *, sheaf_emission *));
FIELD(sheaf_host, shine_at, 216, void (*)(sheaf_job *, const int32_t *, sheaf_emission *));
FIELD(sheaf_host, note, 224, void *(*)(sheaf_job *, size_t));
FIELD(sheaf_host, book_flight, 232, void (*)(sheaf_job *, int32_t, const sheaf_flight *));
FIELD(sheaf_host, deal, 240, void (*)(sheaf_job *, uint32_t, uint32_t, sheaf_lots *));
FIELD(sheaf_host, credit, 248, void (*)(sheaf_job *, uint64_t, sheaf_pair, float));
FIELD(sheaf_host, pile, 256, void *(*)(sheaf_job *, size_t));
FIELD(sheaf_host, joins, 264, bool (*)(sheaf_job *, uint32_t, uint32_t));
FIELD(sheaf_host, rivals, 272, bool (*)(sheaf_job *, const sheaf_ends *, float *));

FROZEN(sheaf_cone, 16, 4);
FIELD(sheaf_cone, axis, 0, sheaf_vec3);
FIELD(sheaf_cone, opening, 12, float);

FROZEN(sheaf_slabs, 96, 8);
FIELD(sheaf_slabs, corner, 0, sheaf_dvec3);
FIELD(sheaf_slabs, across, 24, sheaf_dvec3[3]);
NUMBER(SHEAF_UNBIASED, 1);
NUMBER(SHEAF_CONSISTENT, 2);
NUMBER(SHEAF_BIASED, 3);
NUMBER(SHEAF_NEEDS_FOG, 1);
NUMBER(SHEAF_NEEDS_HOMOGENEOUS, 2);
NUMBER(SHEAF_NEEDS_BALL, 4);
NUMBER(SHEAF_NEEDS_QUADS, 8);
NUMBER(SHEAF_NEEDS_BOX, 16);
NUMBER(SHEAF_NEEDS_MIRROR, 32);
NUMBER(SHEAF_NEEDS_CHAIN, 64);
NUMBER(SHEAF_NEEDS_LAMP, 128);
NUMBER(SHEAF_NEEDS_PINHOLE, 256);

FROZEN(sheaf_claim, 32, 8);
FIELD(sheaf_claim, pattern, 0, const char *);
FIELD(sheaf_claim, quality, 8, uint32_t);
FIELD(sheaf_claim, help, 16, const char *);
FIELD(sheaf_claim, smooth, 24, bool);

SIZED(sheaf_strategy, 120, 8);
FIELD(sheaf_strategy, size, 0, uint32_t);
FIELD(sheaf_strategy, bias, 4, uint32_t);
FIELD(sheaf_strategy, needs, 8, uint32_t);
FIELD(sheaf_strategy, infinite_variance, 12, bool);
FIELD(sheaf_strategy, automatic, 13, bool);
FIELD(sheaf_strategy, claims, 16, const sheaf_claim *);
FIELD(sheaf_strategy, member, 24, const sheaf_member *);
FIELD(sheaf_strategy, walker, 32, const sheaf_walker *);
FIELD(sheaf_strategy, preset, 40, const char *);
FIELD(sheaf_strategy, rate, 48, uint32_t (*)(const sheaf_scene *, const sheaf_claim *));
FIELD(sheaf_strategy, kernel, 56, bool);
FIELD(sheaf_strategy, sweeps, 64, const char *);
FIELD(sheaf_strategy, singular, 72, const char *);
FIELD(sheaf_strategy, use, 80, const char *);
FIELD(sheaf_strategy, distant, 88, bool);
FIELD(sheaf_strategy, max_work, 96, double);
FIELD(sheaf_strategy, max_memory, 104, double);
FIELD(sheaf_strategy, omits, 112, const char *);
TYPE(sheaf_pixel, __attribute__((__vector_size__(4 * sizeof(float)))) float);

FROZEN(sheaf_tile, 40, 8);
FIELD(sheaf_tile, left, 0, int32_t);
FIELD(sheaf_tile, top, 4, int32_t);
FIELD(sheaf_tile, right, 8, int32_t);
FIELD(sheaf_tile, bottom, 12, int32_t);
FIELD(sheaf_tile, apron, 16, int32_t);
FIELD(sheaf_tile, stride, 20, int32_t);
FIELD(sheaf_tile, pixels, 24, sheaf_pixel *);
FIELD(sheaf_tile, notes, 32, float *);

FROZEN(sheaf_samples, 7744, 64);
FIELD(sheaf_samples, rays, 0, sheaf_rays);
FIELD(sheaf_samples, stream, 5184, uint32_t[128]);
FIELD(sheaf_samples, index, 5696, uint32_t[128]);
FIELD(sheaf_samples, radiance, 6208, sheaf_vec3s);

FROZEN(sheaf_end, 5632, 64);
FIELD(sheaf_end, event, 0, uint32_t[128]);
FIELD(sheaf_end, direction, 512, sheaf_vec3s);
FIELD(sheaf_end, distance, 2048, float[128]);
FIELD(sheaf_end, density, 2560, float[128]);
FIELD(sheaf_end, extinction, 3072, float[128]);
FIELD(sheaf_end, onward, 3584, sheaf_vec3s);
FIELD(sheaf_end, span, 5120, float[128]);

FROZEN(sheaf_ends, 15936, 64);
FIELD(sheaf_ends, count, 0, uint32_t);
FIELD(sheaf_ends, moment, 64, sheaf_moments);
FIELD(sheaf_ends, light, 1088, int32_t[128]);
FIELD(sheaf_ends, light_position, 1600, sheaf_vec3s);
FIELD(sheaf_ends, light_normal, 3136, sheaf_vec3s);
FIELD(sheaf_ends, at_light, 4672, sheaf_end);
FIELD(sheaf_ends, at_eye, 10304, sheaf_end);

FROZEN(sheaf_nearby, 3136, 64);
FIELD(sheaf_nearby, offset, 0, sheaf_vec3s);
FIELD(sheaf_nearby, weight, 1536, float[128]);
FIELD(sheaf_nearby, record, 2048, const void *[128]);
FIELD(sheaf_nearby, count, 3072, uint32_t);

SIZED(sheaf_walker, 96, 8);
FIELD(sheaf_walker, size, 0, uint32_t);
FIELD(sheaf_walker, gather, 8, void (*)(const void *, sheaf_job *, sheaf_samples *));
FIELD(sheaf_walker, shoot, 16, void (*)(const void *, sheaf_job *, uint32_t, uint32_t));
FIELD(sheaf_walker, draw, 24, void (*)(const void *, sheaf_job *, const sheaf_tile *, const void *const *, uint32_t));
FIELD(sheaf_walker, density, 32, void (*)(const void *, sheaf_job *, const sheaf_ends *, float *));
FIELD(sheaf_walker, survey, 40, void (*)(const void *, sheaf_job *, const sheaf_tile *));
FIELD(sheaf_walker, note_planes, 48, uint32_t (*)(const void *));
FIELD(sheaf_walker, prepare, 56, void (*)(const void *, sheaf_job *, uint32_t, uint32_t));
FIELD(sheaf_walker, grid, 64, uint32_t (*)(const void *));
FIELD(sheaf_walker, keeper, 72, const sheaf_keeper *);
FIELD(sheaf_walker, arrange, 80, void (*)(const void *, sheaf_job *, const sheaf_pile *));
FIELD(sheaf_walker, index_size, 88, size_t);

FROZEN(sheaf_walk, 43712, 64);
FIELD(sheaf_walk, from_light, 0, bool);
FIELD(sheaf_walk, lured, 1, bool);
FIELD(sheaf_walk, wanted, 4, uint32_t);
FIELD(sheaf_walk, step, 8, uint32_t);
FIELD(sheaf_walk, lots, 16, sheaf_lots *);
FIELD(sheaf_walk, ray, 64, sheaf_rays);
FIELD(sheaf_walk, lane, 5248, uint32_t[128]);
FIELD(sheaf_walk, stream, 5760, uint32_t[128]);
FIELD(sheaf_walk, index, 6272, uint32_t[128]);
FIELD(sheaf_walk, state, 6784, uint32_t[128]);
FIELD(sheaf_walk, depth, 7296, uint32_t[128]);
FIELD(sheaf_walk, event, 7808, uint32_t[128]);
FIELD(sheaf_walk, extinction, 8320, float[128]);
FIELD(sheaf_walk, throughput, 8832, sheaf_vec3s);
FIELD(sheaf_walk, density, 10368, float[128]);
FIELD(sheaf_walk, travelled, 10880, float[128]);
FIELD(sheaf_walk, lure, 11392, sheaf_vec3s);
FIELD(sheaf_walk, vertex, 12928, sheaf_vertices);
FIELD(sheaf_walk, flight, 26240, sheaf_flight);
FIELD(sheaf_walk, choice, 37568, float[128]);
FIELD(sheaf_walk, first, 38080, sheaf_end);

FROZEN(sheaf_link, 7744, 64);
FIELD(sheaf_link, ray, 0, sheaf_rays);
FIELD(sheaf_link, value, 5184, sheaf_vec3s);
FIELD(sheaf_link, density, 6720, float[128]);
FIELD(sheaf_link, reverse, 7232, float[128]);
NUMBER(SHEAF_STRAIGHT, 1);
NUMBER(SHEAF_BY_BALL, 2);
NUMBER(SHEAF_BY_CHAIN, 4);
NUMBER(SHEAF_BY_SURFACE, 8);
NUMBER(SHEAF_BY_PHOTON, 16);
NUMBER(SHEAF_MIRRORED, 32);

FROZEN(sheaf_segments, 13888, 64);
FIELD(sheaf_segments, count, 0, uint32_t);
FIELD(sheaf_segments, way, 4, uint32_t);
FIELD(sheaf_segments, moment, 64, sheaf_moments);
FIELD(sheaf_segments, origin, 1088, sheaf_vec3s);
FIELD(sheaf_segments, direction, 2624, sheaf_vec3s);
FIELD(sheaf_segments, length, 4160, float[128]);
FIELD(sheaf_segments, medium, 4672, int32_t[128]);
FIELD(sheaf_segments, extinction, 5184, float[128]);
FIELD(sheaf_segments, light, 5696, int32_t[128]);
FIELD(sheaf_segments, light_chance, 6208, float[128]);
FIELD(sheaf_segments, light_density, 6720, float[128]);
FIELD(sheaf_segments, axis, 7232, sheaf_vec3s);
FIELD(sheaf_segments, lobe, 8768, float[128]);
FIELD(sheaf_segments, shared, 9280, float[128]);
FIELD(sheaf_segments, ball, 9792, int32_t[128]);
FIELD(sheaf_segments, ball_chance, 10304, float[128]);
FIELD(sheaf_segments, eta, 10816, float[128]);
FIELD(sheaf_segments, light_position, 11328, sheaf_vec3s);
FIELD(sheaf_segments, stream, 12864, uint32_t[128]);
FIELD(sheaf_segments, index, 13376, uint32_t[128]);
NUMBER(SHEAF_GIVES_POSITION, 1);
NUMBER(SHEAF_GIVES_LIGHT, 2);
NUMBER(SHEAF_GIVES_OFFSET, 4);

FROZEN(sheaf_crossings, 11840, 64);
FIELD(sheaf_crossings, count, 0, uint32_t);
FIELD(sheaf_crossings, gives, 4, uint32_t);
FIELD(sheaf_crossings, segment, 64, int32_t[128]);
FIELD(sheaf_crossings, distance, 576, double[128]);
FIELD(sheaf_crossings, chords, 1600, int32_t[128]);
FIELD(sheaf_crossings, emitted, 2112, sheaf_dvec3s);
FIELD(sheaf_crossings, light_position, 5184, sheaf_dvec3s);
FIELD(sheaf_crossings, light, 8256, int32_t[128]);
FIELD(sheaf_crossings, light_normal, 8768, sheaf_vec3s);
FIELD(sheaf_crossings, offset, 10304, sheaf_vec3s);

FROZEN(sheaf_records, 40576, 64);
FIELD(sheaf_records, crossing, 0, sheaf_crossings);
FIELD(sheaf_records, segment, 11840, sheaf_segments);
FIELD(sheaf_records, point, 25728, sheaf_dvec3s);
FIELD(sheaf_records, arriving, 28800, sheaf_dvec3s);
FIELD(sheaf_records, spread, 31872, double[128]);
FIELD(sheaf_records, deflection, 32896, float[128]);
FIELD(sheaf_records, centre, 33408, sheaf_dvec3s);
FIELD(sheaf_records, radius, 36480, double[128]);
FIELD(sheaf_records, sheet_normal, 37504, sheaf_dvec3s);

SIZED(sheaf_member, 40, 8);
FIELD(sheaf_member, size, 0, uint32_t);
FIELD(sheaf_member, measure, 8, const char *);
FIELD(sheaf_member, ways, 16, uint32_t);
FIELD(sheaf_member, cross, 24, void (*)(const void *, sheaf_job *, const sheaf_segments *));
FIELD(sheaf_member, density, 32, void (*)(const void *, sheaf_job *, const sheaf_records *, double *));
NUMBER(SHEAF_PASS, 1);
NUMBER(SHEAF_FAIL, 2);
NUMBER(SHEAF_SKIP, 3);
NUMBER(SHEAF_WARN, 4);

FROZEN(sheaf_verdict, 256, 4);
FIELD(sheaf_verdict, outcome, 0, uint32_t);
FIELD(sheaf_verdict, cause, 4, char[252]);

SIZED(sheaf_order, 72, 8);
FIELD(sheaf_order, size, 0, uint32_t);
FIELD(sheaf_order, seed, 4, uint32_t);
FIELD(sheaf_order, passes, 8, uint32_t);
FIELD(sheaf_order, threads, 12, uint32_t);
FIELD(sheaf_order, scene, 16, const char *);
FIELD(sheaf_order, plan, 24, const char *);
FIELD(sheaf_order, paths, 32, const char *);
FIELD(sheaf_order, parameters, 40, const char *);
FIELD(sheaf_order, changes, 48, const char *const *);
FIELD(sheaf_order, plugins, 56, const sheaf_plugin *const *);
FIELD(sheaf_order, again, 64, bool);

SIZED(sheaf_picture, 32, 8);
FIELD(sheaf_picture, size, 0, uint32_t);
FIELD(sheaf_picture, width, 4, uint32_t);
FIELD(sheaf_picture, height, 8, uint32_t);
FIELD(sheaf_picture, pixels, 16, const sheaf_vec3 *);
FIELD(sheaf_picture, dropped, 24, const char *);

SIZED(sheaf_trial, 136, 8);
FIELD(sheaf_trial, size, 0, uint32_t);
FIELD(sheaf_trial, index, 4, uint32_t);
FIELD(sheaf_trial, seed, 8, uint32_t);
FIELD(sheaf_trial, on_scene, 12, bool);
FIELD(sheaf_trial, tuned, 13, bool);
FIELD(sheaf_trial, store, 14, bool);
FIELD(sheaf_trial, significance, 16, double);
FIELD(sheaf_trial, p, 24, double);
FIELD(sheaf_trial, error, 32, const char *);
FIELD(sheaf_trial, find, 40, const sheaf_plugin *(*)(sheaf_trial *, const char *));
FIELD(sheaf_trial, make, 48, const sheaf_object *(*)(sheaf_trial *, const char *, const char *));
FIELD(sheaf_trial, render, 56, const sheaf_picture *(*)(sheaf_trial *, const sheaf_order *));
FIELD(sheaf_trial, matches, 64, int32_t (*)(sheaf_trial *, const char *, const char *));
FIELD(sheaf_trial, save, 72, const char *(*)(sheaf_trial *, const char *, const void *, size_t));
FIELD(sheaf_trial, load, 80, const void *(*)(sheaf_trial *, const char *, size_t *));
FIELD(sheaf_trial, effort, 88, double);
FIELD(sheaf_trial, scene_file, 96, const char *);
FIELD(sheaf_trial, scene_text, 104, const char *);
FIELD(sheaf_trial, signature, 112, const char *);
FIELD(sheaf_trial, folder, 120, const char *);
FIELD(sheaf_trial, open, 128, const sheaf_picture *(*)(sheaf_trial *, const char *));

FROZEN(sheaf_row, 136, 8);
FIELD(sheaf_row, scene, 0, char[24]);
FIELD(sheaf_row, setting, 24, char[24]);
FIELD(sheaf_row, form, 48, char[48]);
FIELD(sheaf_row, oracle, 96, char[24]);
FIELD(sheaf_row, shared, 120, bool);
FIELD(sheaf_row, radius, 128, double);

SIZED(sheaf_gate, 64, 8);
FIELD(sheaf_gate, size, 0, uint32_t);
FIELD(sheaf_gate, applies, 8, bool (*)(const void *, const sheaf_plugin *));
FIELD(sheaf_gate, run, 16, sheaf_verdict (*)(const void *, const sheaf_plugin *, sheaf_trial *));
FIELD(sheaf_gate, cases, 24, uint32_t (*)(const void *, const sheaf_plugin *));
FIELD(sheaf_gate, takes_scenes, 32, bool);
FIELD(sheaf_gate, row, 40, bool (*)(const void *, const sheaf_plugin *, sheaf_trial *, sheaf_row *));
FIELD(sheaf_gate, measure, 48, double (*)(const void *, const sheaf_plugin *, sheaf_trial *, bool, uint32_t));
FIELD(sheaf_gate, only_scenes, 56, bool);

FROZEN(sheaf_bounds, 5184, 64);
FIELD(sheaf_bounds, count, 0, uint32_t);
FIELD(sheaf_bounds, origin, 64, sheaf_vec3s);
FIELD(sheaf_bounds, direction, 1600, sheaf_vec3s);
FIELD(sheaf_bounds, from, 3136, float[128]);
FIELD(sheaf_bounds, until, 3648, float[128]);
FIELD(sheaf_bounds, low, 4160, float[128]);
FIELD(sheaf_bounds, high, 4672, float[128]);

FROZEN(sheaf_coefficients, 4672, 64);
FIELD(sheaf_coefficients, count, 0, uint32_t);
FIELD(sheaf_coefficients, position, 64, sheaf_vec3s);
FIELD(sheaf_coefficients, sigma_s, 1600, sheaf_vec3s);
FIELD(sheaf_coefficients, sigma_t, 3136, sheaf_vec3s);

FROZEN(sheaf_uneven, 96, 8);
FIELD(sheaf_uneven, bound, 0, void (*)(const struct sheaf_uneven *, sheaf_bounds *));
FIELD(sheaf_uneven, measure, 8, void (*)(const struct sheaf_uneven *, sheaf_coefficients *));
FIELD(sheaf_uneven, most, 16, sheaf_vec3);
FIELD(sheaf_uneven, extinction, 28, float);
FIELD(sheaf_uneven, g, 32, float);
FIELD(sheaf_uneven, work, 36, float);
FIELD(sheaf_uneven, grey, 40, bool);
FIELD(sheaf_uneven, bounded, 41, bool);
FIELD(sheaf_uneven, box, 44, sheaf_box);

FROZEN(sheaf_voxels, 104, 8);
FIELD(sheaf_voxels, channels, 0, uint32_t);
FIELD(sheaf_voxels, cells, 4, int32_t[3]);
FIELD(sheaf_voxels, bricks, 16, int32_t[3]);
FIELD(sheaf_voxels, starts, 32, const uint32_t *);
FIELD(sheaf_voxels, values, 40, const float *);
FIELD(sheaf_voxels, lattice, 48, sheaf_box);
FIELD(sheaf_voxels, margin, 96, float);
NUMBER(SHEAF_OK, 0);
NUMBER(SHEAF_CANCELLED, 1);
NUMBER(SHEAF_REFUSED, 2);
NUMBER(SHEAF_STOPPED, 3);

SIZED(sheaf_progress, 40, 8);
FIELD(sheaf_progress, size, 0, uint32_t);
FIELD(sheaf_progress, passes, 4, uint32_t);
FIELD(sheaf_progress, done, 8, double);
FIELD(sheaf_progress, seconds_left, 16, double);
FIELD(sheaf_progress, work, 24, double);
FIELD(sheaf_progress, noise, 32, double);
TYPE(sheaf_progress_call, bool (const sheaf_progress *, void *));
TYPE(sheaf_warning_call, void (const char *, void *));
TYPE(sheaf_version, const char *(void));
TYPE(sheaf_renderer_new, sheaf_renderer *(void));
TYPE(sheaf_renderer_free, void (sheaf_renderer *));
TYPE(sheaf_renderer_error, const char *(const sheaf_renderer *));
TYPE(sheaf_renderer_on_warning, void (sheaf_renderer *, sheaf_warning_call *, void *));
TYPE(sheaf_renderer_add_plugins, sheaf_status (sheaf_renderer *, const char *));
TYPE(sheaf_renderer_set_threads, sheaf_status (sheaf_renderer *, uint32_t));
TYPE(sheaf_renderer_load, sheaf_status (sheaf_renderer *, const char *));
TYPE(sheaf_renderer_load_text, sheaf_status (sheaf_renderer *, const char *, size_t, const char *));
TYPE(sheaf_renderer_set, sheaf_status (sheaf_renderer *, const char *, const char *));
TYPE(sheaf_renderer_frames, uint32_t (sheaf_renderer *));
TYPE(sheaf_renderer_advance, sheaf_status (sheaf_renderer *, const char *));
TYPE(sheaf_renderer_restart, void (sheaf_renderer *));
TYPE(sheaf_renderer_load_memory, sheaf_status (sheaf_renderer *, const char *));
TYPE(sheaf_renderer_save_memory, sheaf_status (sheaf_renderer *, const char *));
TYPE(sheaf_renderer_forget, void (sheaf_renderer *));
TYPE(sheaf_renderer_render, sheaf_status (sheaf_renderer *, sheaf_progress_call *, void *));
TYPE(sheaf_renderer_cancel, void (sheaf_renderer *));
TYPE(sheaf_renderer_stop, void (sheaf_renderer *));
TYPE(sheaf_renderer_film, const float *(const sheaf_renderer *, uint32_t *, uint32_t *));
TYPE(sheaf_renderer_channel, const float *(const sheaf_renderer *, const char *));
TYPE(sheaf_renderer_channel_name, const char *(const sheaf_renderer *, uint32_t));
TYPE(sheaf_renderer_attribute, const char *(const sheaf_renderer *, const char *));
TYPE(sheaf_renderer_signature, const char *(const sheaf_renderer *));
TYPE(sheaf_renderer_capture, sheaf_status (sheaf_renderer *, const char *, const char *));
TYPE(sheaf_renderer_denoise, sheaf_status (sheaf_renderer *));
TYPE(sheaf_renderer_filter, sheaf_status (sheaf_renderer *, uint32_t));
TYPE(sheaf_renderer_write, sheaf_status (sheaf_renderer *, const char *));

NUMBER(SHEAF_BATCH, 128);
NUMBER(SHEAF_NONE, (-1));
NUMBER(SHEAF_FAR, 1e18F);
NUMBER(SHEAF_ANY_STATE, 0xffffU);
TEXT(SHEAF_TRAIT_LIT, "sheaf.lit/1");
TEXT(SHEAF_TRAIT_HOLDOUT, "sheaf.holdout/1");
TEXT(SHEAF_MEASURE_SEGMENT_LIGHT, "sheaf.segment-light/1");
TEXT(SHEAF_MEASURE_SEGMENT_SURFACE, "sheaf.segment-surface/1");
NUMBER(SHEAF_LAMBERTIAN, (-1.0F));
NUMBER(SHEAF_ALL_ROUND, 1e6F);
NUMBER(SHEAF_LONGEST_FORMAT, 63);
NUMBER(SHEAF_ANY_LIGHT, 0xe00fU);
NUMBER(SHEAF_ANY_DISTANT, 0xe000U);
NUMBER(SHEAF_ANY_BALL, 0x070U);
NUMBER(SHEAF_ANY_SPECULAR, 0x1f0U);
NUMBER(SHEAF_ANY_FOG, 0xc00U);
NUMBER(SHEAF_ANY_SCATTERING, 0xff0U);
NUMBER(SHEAF_START, 1U);
NUMBER(SHEAF_ABI_MAJOR, 1);
NUMBER(SHEAF_FILTER_GUIDES, 1024);
NUMBER(SHEAF_FILTER_STEPS, 64);
NUMBER(SHEAF_FILTER_SPAN, 16);
NUMBER(SHEAF_BY_CHANCE, 10);
TEXT(SHEAF_TRAIT_POINT, "sheaf.point/1");
TEXT(SHEAF_TRAIT_BEAM, "sheaf.beam/1");
TEXT(SHEAF_TRAIT_PARALLELOGRAM, "sheaf.parallelogram/1");
TEXT(SHEAF_TRAIT_PANE, "sheaf.pane/1");
TEXT(SHEAF_TRAIT_UNSEEN, "sheaf.unseen/1");
TEXT(SHEAF_TRAIT_BOX, "sheaf.box/1");
NUMBER(SHEAF_MOST_BOXES, 64);
TEXT(SHEAF_TRAIT_DISTANT, "sheaf.distant/1");
TEXT(SHEAF_TRAIT_BYTES, "sheaf.bytes/1");
TEXT(SHEAF_TRAIT_MATTE, "sheaf.matte/1");
TEXT(SHEAF_TRAIT_LAMBERT, "sheaf.lambert/1");
TEXT(SHEAF_TRAIT_MIRROR, "sheaf.mirror/1");
TEXT(SHEAF_TRAIT_TANGENT, "sheaf.tangent/1");
TEXT(SHEAF_TRAIT_THICKNESS, "sheaf.thickness/1");
TEXT(SHEAF_TRAIT_SMOOTH_DIELECTRIC, "sheaf.smooth-dielectric/1");
TEXT(SHEAF_TRAIT_REFRACTIVE, "sheaf.refractive/1");
TEXT(SHEAF_TRAIT_INTERIOR, "sheaf.interior/1");
TEXT(SHEAF_TRAIT_GLOW, "sheaf.glow/1");
TEXT(SHEAF_TRAIT_FLAME, "sheaf.flame/1");
TEXT(SHEAF_TRAIT_GROUND, "sheaf.ground/1");
TEXT(SHEAF_TRAIT_BIASED, "sheaf.biased/1");
TEXT(SHEAF_TRAIT_HOMOGENEOUS, "sheaf.homogeneous/1");
TEXT(SHEAF_TRAIT_UNEVEN, "sheaf.uneven/1");
NUMBER(SHEAF_BRICK, 8);
NUMBER(SHEAF_BRICK_VALUES, 729);
NUMBER(SHEAF_WALK_DRAWS, 13U);
