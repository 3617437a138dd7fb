/* What chart.c and bump.c share. */
#ifndef TRANSPORT_HITS_CHART_H
#define TRANSPORT_HITS_CHART_H

#include "transport/rows.h"
#include "transport/worker.h"

/* How the position changes with u and with v; zero if that is not known. */
typedef struct {
    sheaf_vec3s along_u, along_v;
} Growth;

/* Looks up each lane's texture. */
void look_up_lanes(const sheaf_texture *const *textures, Lanes rest, const sheaf_uvs *uv,
                   sheaf_vec3s *values);

/* For lanes whose textures hold heights, gives what a normal map would. */
void find_bumps(const sheaf_scene *scene, const sheaf_texture *const *textures, Lanes bumpy,
                const Growth *growth, const sheaf_vertices *hits, const sheaf_uvs *places,
                sheaf_vec3s *tilts);

#endif
