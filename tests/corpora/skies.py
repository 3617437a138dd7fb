"""Writes the atmosphere's corpus, and the tables of the cases that are named, or of all. It never runs sheaf.

NAME.reference is from Mitsuba's volumetric path tracer, and NAME.single.reference from a quadrature of the light
that scatters once. Lengths are in kilometres here, and the planet's centre is the origin.
"""

import math
import sys

import numpy as np
from make import REGIONS, Array, Node, dr, mi, scenes, write_table

FOLDER = scenes.FOLDER / "atmosphere"
RADIUS, TOP = 6360.0, 6460.0
RAYLEIGH, OZONE = (5.802e-3, 13.558e-3, 33.1e-3), (0.65e-3, 1.881e-3, 0.085e-3)
MIE, MIE_EXTINCTION, MIE_G = 3.996e-3, 4.44e-3, 0.8
IRRADIANCE = 10
CLOUDS = {
    "clouds": True,
    "cloud_bottom": 1500,
    "cloud_thickness": 1000,
    "cloud_size": 3000,
    "cloud_coverage": 0.5,
    "cloud_extinction": 0.002,
    "cloud_albedo": 0.95,
    "cloud_g": 0.6,
}
BOTTOM, THICKNESS = CLOUDS["cloud_bottom"] / 1000, CLOUDS["cloud_thickness"] / 1000
SHELL = RADIUS + BOTTOM, RADIUS + BOTTOM + THICKNESS
TURN = ((0, 0.8, 0.6), (-0.8, 0.36, -0.48), (-0.6, -0.48, 0.64))
# Mitsuba's origin lies this far from the centre. Its rays then start clear of the ground's rounding.
SHIFT = RADIUS - 20
SEEDS = 16


def case(altitude: float, pitch: float, fov: float, sun: tuple, **air: object) -> Node:
    """A low sun is parallel, as Mitsuba's is. Under a high one that makes no difference."""
    eye = [0, altitude, 0]
    if air.get("space") == "camera":
        eye, air = [300, -40, 700], air | {"altitude": altitude}
    ahead = [0, round(1000 * math.tan(math.radians(pitch))), -1000]
    angles = {"elevation": sun[0], "azimuth": sun[1], "angle": 0.53 * (sun[0] > 30)}
    return {
        "version": 1,
        "render": {"spp": 8192, "seed": 1267611, "adaptive": False},
        "film": {"width": 16, "height": 16, "filter": {"type": "box"}},
        "camera": {"from": eye, "to": np.add(eye, ahead).tolist(), "fov": fov},
        "medium": "air",
        "media": {"air": {"type": "atmosphere", "ground_albedo": 0.3, **air}},
        "lights": [{"type": "sun", **angles}],
    }


CASES = {
    "sea-noon": case(2, 20, 80, (70, 120)),
    "sea-sunrise": case(2, 12, 50, (3, 10), space="camera"),
    "high-noon": case(10000, -5, 70, (55, -90), ground=False),
    "high-sunrise": case(10000, 0, 30, (-1, 40), space="camera"),
    "space-limb": case(400000, -20, 3, (20, 60)),
    "clouds-noon": case(2, 45, 60, (60, 150), **CLOUDS),
    "clouds-sunrise": case(5000, -35, 50, (12, 30), ground=False, **CLOUDS),
}


def hashed(x):
    x = (x ^ (x >> 16)) * 0x21F0AAAD
    x = (x ^ (x >> 15)) * 0x735A2D97
    return x ^ (x >> 15)


def noise(point, seed):
    cell = dr.floor(point)
    part = point - cell
    part = part * part * (3 - 2 * part)
    total = 0
    for corner in np.ndindex(2, 2, 2):
        key, weight = seed, 1
        for axis, factor in enumerate((0x8DA6B343, 0xD8163841, 0xCB1AB31F)):
            key = key + mi.UInt32(mi.Int32(cell[axis]) + corner[axis]) * factor
            weight = weight * (part[axis] if corner[axis] else 1 - part[axis])
        total = total + weight * mi.Float(hashed(key)) * 2.0**-32
    return total


def cloud_at(from_foot, altitude):
    """Its extinction."""
    point, total = mi.Vector3f(from_foot) * 1000 / CLOUDS["cloud_size"], 0
    for octave in range(4):
        point = mi.Vector3f(*(dr.dot(mi.Vector3f(row), point) for row in TURN))
        seed = hashed(hashed(mi.UInt32(octave + 0x9E3779B9)))
        total = total + noise(point, seed) * 2 ** (3 - octave) / 15
        point = point * 2.7
    place = mi.Float(altitude - BOTTOM) / THICKNESS
    coverage = CLOUDS["cloud_coverage"]
    level = 0.52 + 0.085 * math.log((1 - coverage) / coverage) + 0.16 * place
    profile = dr.maximum(dr.minimum(16 * place, 1 - place * place), 0)
    densest = 1000 * CLOUDS["cloud_extinction"]
    return densest * profile * dr.clip((total - level) / 0.06, 0, 1)


def air_at(altitude):
    """The densities of molecules, aerosols and ozone."""
    altitude = mi.Float(dr.maximum(altitude, 0))
    ozone = dr.maximum(1 - dr.abs(altitude - 25) / 15, 0)
    return dr.exp(-altitude / 8), dr.exp(-altitude / 1.2), ozone


class Sky:
    def __init__(self, tree: Node) -> None:
        air, camera, sun = tree["media"]["air"], tree["camera"], tree["lights"][0]
        self.altitude = air.get("altitude", camera["from"][1])
        self.elevation = sun["elevation"]
        self.eye = np.array([0, RADIUS + self.altitude / 1000, 0])
        self.ahead = np.subtract(camera["to"], camera["from"], dtype=float)
        self.ahead /= np.linalg.norm(self.ahead)
        self.fov = camera["fov"]
        self.albedo = air["ground_albedo"] * air.get("ground", True)
        self.clouds = air.get("clouds", False)
        e, a = np.radians([sun["elevation"], sun["azimuth"]])
        self.sun = np.array([np.cos(e) * np.sin(a), np.sin(e), -np.cos(e) * np.cos(a)])


def henyey_greenstein(cosine, g: float):
    return (1 - g * g) / (4 * math.pi) * dr.power(1 + g * g - 2 * g * cosine, -1.5)


def crossings(origin, direction, radius: float):
    """Both are at the lowest point if the ray misses the sphere."""
    low = -dr.dot(origin, direction)
    half = dr.safe_sqrt(low * low - dr.squared_norm(origin) + radius * radius)
    return low - half, low + half


def march(sky: Sky, origin, direction, steps: int, source=None):
    """The midpoint rule, between the spheres that a ray crosses. Returns the optical depth, what `source` has
    added, whether the ground ends the ray, and where."""
    entry, leave = crossings(origin, direction, RADIUS)
    grounded = (leave > entry) & (entry > 0)
    end = dr.select(grounded, entry, 1e9)
    radii = [TOP, *reversed(SHELL)] if sky.clouds else [TOP]
    pairs = [crossings(origin, direction, radius) for radius in radii]
    low = -dr.dot(origin, direction)
    cuts = [pair[0] for pair in pairs] + [low] + [pair[1] for pair in pairs[::-1]]
    cuts = [dr.clip(cut, 0, end) for cut in cuts]

    def piece(start, stop, cloudy: bool, falling: bool, depth, light):
        count = dr.ceil((stop - start) / 0.05) if cloudy else mi.Float64(steps)

        def step(n, depth, light):
            """Steps in clear air are short at the lower end."""
            rise = 1 - (n + 0.5) / count if falling else (n + 0.5) / count
            share, slope = (rise, 1) if cloudy else (rise * rise, 2 * rise)
            along = dr.lerp(start, stop, 1 - share if falling else share)
            point = origin + direction * along
            width = mi.Float((stop - start) * slope / count)
            altitude = dr.norm(point) - RADIUS
            molecules, aerosols, ozone = air_at(altitude)
            cloud = cloud_at(point - [0, RADIUS, 0], altitude) if cloudy else 0
            own = mi.Color3f(RAYLEIGH) * molecules + MIE_EXTINCTION * aerosols
            own = width * (own + mi.Color3f(OZONE) * ozone + cloud)
            if source:
                scattered = source(point, molecules, aerosols, cloud)
                light = light + dr.exp(-depth - own / 2) * width * scattered
            return n + 1, depth + own, light

        def goes_on(n, depth, light):
            return (n < count) & (stop > start) & (dr.min(depth) < 12)

        return dr.while_loop((0 * start, depth, light), goes_on, step, mode="symbolic")[
            1:
        ]

    sums = mi.Color3f(0), mi.Color3f(0)
    for k, ends in enumerate(zip(cuts, cuts[1:])):
        sums = piece(*ends, sky.clouds and k in (1, 4), k < len(radii), *sums)
    return *sums, grounded, origin + direction * dr.select(grounded, entry, 0)


def single(sky: Sky) -> tuple[str, Array, Array]:
    rows, columns = (16, 16) if sky.clouds else (256, 4)
    places = ((np.arange(REGIONS * n) + 0.5) / (REGIONS * n) for n in (rows, columns))
    y, x = np.meshgrid(*places, indexing="ij")
    reach, right = math.tan(math.radians(sky.fov / 2)), np.array([1, 0, 0])
    up = np.cross(right, sky.ahead)
    across = np.outer(2 * x - 1, right) + np.outer(1 - 2 * y, up)
    direction = dr.normalize(mi.Vector3d((sky.ahead + reach * across).T.copy()))
    eye, sun = mi.Vector3d(sky.eye.tolist()), mi.Vector3d(sky.sun.tolist())
    cosine = mi.Float(dr.dot(direction, sun))

    def sunlight(point):
        depth, _, shaded, _ = march(sky, point, sun, 64)
        return dr.select(shaded, 0, IRRADIANCE * dr.exp(-depth))

    def source(point, molecules, aerosols, cloud):
        rayleigh = mi.Color3f(RAYLEIGH) * 3 / (16 * math.pi) * (1 + cosine * cosine)
        mie = MIE * henyey_greenstein(cosine, MIE_G)
        drops = CLOUDS["cloud_albedo"] * henyey_greenstein(cosine, CLOUDS["cloud_g"])
        return sunlight(point) * (rayleigh * molecules + mie * aerosols + drops * cloud)

    depth, light, grounded, end = march(sky, eye, direction, 128, source)
    facing = mi.Float(dr.maximum(dr.dot(end, sun) / RADIUS, 0))
    ground = sky.albedo / math.pi * facing * sunlight(end * (1 + 1e-10))
    light += dr.select(grounded, dr.exp(-depth) * ground, 0)
    means = np.array(light).T.reshape(REGIONS, rows, REGIONS, columns, 3).mean((1, 3))
    return f"the midpoint rule, on {rows} x {columns} rays a region", means, 0 * means


class Field(mi.Volume):
    """A function of the place in Mitsuba's world."""

    def __init__(self, function, most: float = 1) -> None:
        properties = mi.Properties()
        properties["to_world"] = mi.ScalarTransform4f().translate([-2e4] * 3).scale(4e4)
        super().__init__(properties)
        self.function, self.most = function, most

    def eval_1(self, it, active=True):
        return self.function(it.p)

    def eval(self, it, active=True):
        return mi.Color3f(self.function(it.p))

    def max(self) -> float:
        return self.most


def medium(colour: int, cloudy: bool):
    def parts(point):
        """sigma_s of molecules, aerosols and clouds, and sigma_t."""
        altitude = dr.norm(mi.Vector3d(point) + [0, SHIFT, 0]) - RADIUS
        molecules, aerosols, ozone = air_at(altitude)
        cloud = cloud_at(point - [0, RADIUS - SHIFT, 0], altitude) if cloudy else 0
        rayleigh = RAYLEIGH[colour] * molecules
        whole = rayleigh + MIE_EXTINCTION * aerosols + OZONE[colour] * ozone + cloud
        return rayleigh, MIE * aerosols, CLOUDS["cloud_albedo"] * cloud, whole

    def share(function) -> Field:
        return Field(lambda point: function(*parts(point)))

    def blend(first: Node, g: float, weight: Field) -> Node:
        second = {"type": "hg", "g": g}
        return {"type": "blendphase", "a": first, "b": second, "weight": weight}

    phase = blend({"type": "rayleigh"}, MIE_G, share(lambda r, m, c, t: m / (r + m)))
    if cloudy:
        weight = share(lambda r, m, c, t: c / (r + m + c))
        phase = blend(phase, CLOUDS["cloud_g"], weight)
    densest = cloudy * 1000 * CLOUDS["cloud_extinction"]
    most = 1.001 * (RAYLEIGH[colour] + MIE_EXTINCTION + densest)
    keys = {
        "sigma_t": Field(lambda point: parts(point)[3], most),
        "albedo": share(lambda r, m, c, t: (r + m + c) / t),
    }
    return mi.load_dict({"type": "heterogeneous", "phase": phase, **keys})


def scene_of(sky: Sky, colour: int):
    """Mitsuba's phase functions blend alike in all colours, so each colour is a scene."""

    def sphere(radius: float, **keys: object) -> Node:
        place = {"center": [0, -SHIFT, 0], "radius": radius}
        return {"type": "sphere", "bsdf": {"type": "null"}, **place, **keys}

    air, eye = medium(colour, False), sky.eye - [0, SHIFT, 0]
    target = eye + 1000 * sky.ahead
    film = {"width": REGIONS, "height": REGIONS, "rfilter": {"type": "box"}}
    sun = {"direction": (-sky.sun).tolist(), "irradiance": float(IRRADIANCE)}
    ground = {"type": "diffuse", "reflectance": float(sky.albedo)}
    tree = {
        "type": "scene",
        "integrator": {"type": "volpath", "max_depth": -1},
        "sensor": {
            "type": "perspective",
            "fov": sky.fov,
            "near_clip": 1e-5,
            "far_clip": 1e6,
            "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 1, 0]),
            "film": {"type": "hdrfilm", **film},
            **({"medium": air} if sky.eye[1] < TOP else {}),
        },
        "sun": {"type": "directional", **sun},
        "top": sphere(TOP, interior=air),
        "ground": sphere(RADIUS, bsdf=ground),
    }
    if sky.clouds:
        shell = medium(colour, True)
        tree["below"] = sphere(SHELL[0] - 0.05, interior=air, exterior=shell)
        tree["above"] = sphere(SHELL[1] + 0.05, interior=shell, exterior=air)
    return mi.load_dict(tree)


def whole(sky: Sky) -> tuple[str, Array, Array]:
    samples = 4096 if sky.clouds else 8192
    images = np.zeros((SEEDS, REGIONS, REGIONS, 3))
    for colour in range(3):
        scene = scene_of(sky, colour)
        for seed in range(SEEDS):
            image = mi.render(scene, spp=samples, seed=colour * SEEDS + seed)
            images[seed, ..., colour] = np.array(image)[..., 0]
    method = f"Mitsuba {mi.__version__}, volpath, {SEEDS * samples} independent samples a region and colour"
    return method, images.mean(0), images.std(0, ddof=1) / math.sqrt(SEEDS)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, tree in CASES.items():
        file = FOLDER / f"{name}.json"
        file.write_text(scenes.text_of(tree), "utf-8")
        sky = Sky(tree)
        view = {"altitude": sky.altitude, "elevation": sky.elevation}
        for suffix, measure in (".single.reference", single), (".reference", whole):
            if name in sys.argv[1:] or not sys.argv[1:]:
                write_table(file, suffix, *measure(sky), **view)
