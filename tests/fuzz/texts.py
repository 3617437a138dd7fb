"""Small texts that between them use most of each of sheaf's languages."""

MESH = {
    "type": "mesh",
    "positions": [0, 0, -2, 1, 0, -2, 0, 1, -2, 1, 1, -3],
    "indices": [0, 1, 2, 2, 1, 3],
}
MESH |= {"uvs": [0, 0, 1, 0, 0, 1, 1, 1], "material": {"type": "diffuse"}}

FORMULAS = [
    {
        "image": "a.png",
        "repeat": [4, 2],
        "shift": 0.5,
        "wrap": "mirror",
        "filter": "nearest",
        "encoding": "linear",
    },
    {
        "image": "a.pfm",
        "mapping": "spherical",
        "transform": [{"scale": 2}],
        "power": 2.2,
        "clip": True,
    },
    {"checker": {"even": 1, "odd": 0.2}, "wrap": "black", "scale": 0.5, "offset": 0.1},
    {
        "pattern": "marble",
        "octaves": 3,
        "roughness": 0.4,
        "variation": 2,
        "mapping": "cylindrical",
    },
    {
        "mix": {
            "first": 0.3,
            "second": {"pattern": "dots"},
            "amount": {"pattern": "turbulence"},
        },
        "clip": True,
    },
    {"pattern": "facing", "direction": [0, 1, 1]},
]

SHAPES = [
    MESH | {"displacement": FORMULAS[0], "edge_length": 0.5, "flip": True},
    MESH
    | {
        "normals": [0, 0, 1] * 4,
        "indices": "uint32:AAAAAAEAAAACAAAA",
        "opacity": FORMULAS[2],
        "cutoff": 0.5,
    },
    MESH
    | {
        "material": {"type": "diffuse", "normal": {"image": "a.png"}},
        "light": {"type": "area"},
    },
    MESH
    | {
        "material": {
            "type": "mix",
            "materials": [{"type": "diffuse"}, {"type": "conductor"}],
            "amount": 0.2,
        }
    },
    {
        "type": "sphere",
        "center": [0, 0, -3],
        "priority": 1,
        "material": {"type": "dielectric"},
        "inside": "fog",
    },
    {
        "type": "ply",
        "file": "a.ply",
        "transform": [{"rotate": [30, 0, 1, 0]}, {"translate": [0, 0, -4]}],
    },
    {
        "type": "obj",
        "file": "a.obj",
        "transform": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -4, 0, 0, 0, 1],
    },
    {"type": "instance", "object": "thing", "transform": [{"scale": [1, 2, 1]}]},
]

SECTIONS = [
    {
        "camera": {
            "from": [0, 0, 1],
            "to": [0, 0, -3],
            "lens": {"radius": 0.1},
            "window": [-1, 1, -1, 1],
        }
    },
    {
        "camera": {"type": "orthographic", "size": 3},
        "render": {"seed": "7", "noise": "1%", "paths": "L .* E"},
    },
    {
        "film": {
            "filter": {"type": "mitchell"},
            "aovs": ["all", "own=L D E"],
            "background": "#3366cc",
            "tone": "aces",
        }
    },
    {
        "strategies": "hourglass+meridian,auto",
        "parameters": {"path": {"estimator": "bsdf"}},
        "gates": ["reference"],
    },
    {
        "frames": [
            {"camera.from": [0, 1, 0]},
            {"shapes": {"0": {"radius": 0.5}}, "media.fog.g": 0.5},
        ]
    },
    {
        "media": {
            "fog": {
                "type": "voxels",
                "density": {"size": [2, 1, 1], "values": [1, 2], "low": [-1, -1, -2]},
            }
        }
    },
]

OBJ = """mtllib {}
v 0 0 0
v 2 0 0
v 1 .5 0
v 2 2 0
v 0 2 1,5
vt 0 1
vn 0 0 1
usemtl red paint
f 1/1/1 2/1/1 3/1/1 \\
 4/1/1 5/1/1
s 1
usemtl glass
f -1 -2 -3 # the last three
"""

MTL = """newmtl red paint
Kd 1 0 0
Ks 0.5
Ns 20
d -halo 0.5
map_Kd -s 2 2 -o 1 -clamp on a.png
map_Bump -bm 2 a.pfm
newmtl glass
illum 7
Ni 1.33
Tf 1 1 0.5
Ke 0 0 0
Pr 0.1
"""

PBRT_OPTIONS = [
    """Scale -1 1 1 LookAt 0 0 5 0 0 0 0 1 0 ColorSpace "aces2065-1" Option "integer seed" 3
    Camera "perspective" "float fov" 30 "float lensradius" .1 "float focaldistance" 5 "float screenwindow" [-1 1 -1 1]
    Film "rgb" "integer xresolution" 8 "float iso" 200 "float whitebalance" 5000 "float cropwindow" [0 .5 0 1]
    PixelFilter "sinc" "float xradius" 2 Sampler "stratified" Integrator "sheaf" "string strategies" "path"
    """,
    'Camera "orthographic" Film "gbuffer" "integer pixelbounds" [0 4 0 4] Integrator "path" "integer maxdepth" 3',
]

TRIANGLE = '"point3 P" [0 0 0 1 0 0 0 1 0 1 1 1] "integer indices" [0 1 2 2 1 3]'
PBRT_WORLDS = [
    f'Shape "trianglemesh" {TRIANGLE} "point2 uv" [0 0 1 0 0 1 1 1] "normal N" [0 0 1 0 0 1 0 0 1 0 1 0]',
    f'Shape "loopsubdiv" "integer levels" 1 {TRIANGLE} Shape "bilinearmesh" "point3 P" [0 0 0 1 0 0 0 1 0 1 1 .1]',
    'Shape "disk" "float innerradius" .5 Shape "cylinder" "float phimax" 90',
    'Shape "curve" "point3 P" [0 0 0 1 1 0 2 0 0 3 1 1] "string type" "cylinder" "float width0" .1',
    'Shape "curve" "point3 P" [0 0 0 1 1 0 2 0 0] "string basis" "bspline" "integer degree" 2 "string type" "ribbon"'
    ' "normal N" [0 0 1 0 1 1]',
    'ObjectBegin "a" ReverseOrientation Shape "sphere" ObjectEnd Rotate 30 0 1 0 ObjectInstance "a" Import "a.pbrt"',
    'CoordinateSystem "a" ConcatTransform [1 0 0 0 0 2 0 0 0 0 1 0 1 1 1 1] Include "a.pbrt" CoordSysTransform "a"',
    'AttributeBegin AreaLightSource "diffuse" "blackbody L" 3000 "float power" 9 Shape "sphere" AttributeEnd',
    'LightSource "spot" "point3 to" [0 1 1] "spectrum I" [400 1 700 2] LightSource "distant" "rgb L" [1 1 0]',
    'LightSource "infinite" "string filename" "a.pfm" "float illuminance" 2 LightSource "point" "spectrum I" "a.spd"',
    'LightSource "projection" "string filename" "a.png" "float power" 2 LightSource "goniometric" "float power" 1',
    """Texture "a" "float" "imagemap" "string filename" "a.png" "string encoding" "gamma 2" "bool invert" true
    Texture "b" "spectrum" "checkerboard" "string mapping" "planar" Texture "c" "spectrum" "scale" "texture tex" "b"
    "texture scale" "a" Material "coateddiffuse" "texture reflectance" "c" "texture displacement" "a"
    Shape "plymesh" "string filename" "a.ply" "texture displacement" "a" "texture alpha" "a"
    """,
    """Texture "a" "float" "fbm" Texture "b" "float" "bilerp" Texture "c" "float" "directionmix" "texture tex1" "a"
    Texture "d" "float" "mix" "texture tex2" "b" "texture amount" "c" Material "conductor" "texture roughness" "d"
    "spectrum eta" "metal-Au-eta" Shape "sphere"
    """,
    """MakeNamedMaterial "a" "string type" "dielectric" "spectrum eta" "glass-BK7" MakeNamedMaterial "b" "string type"
    "subsurface" "string name" "Skin1" Material "mix" "string materials" ["a" "b"] Shape "sphere"
    """,
    """Material "coatedconductor" "string normalmap" "a.png" Shape "sphere" Material "thindielectric" Shape "sphere"
    Material "diffusetransmission" Shape "sphere" Material "openpbr" "rgb base_color" [1 0 0] Shape "sphere"
    """,
    *(
        f'MakeNamedMedium "m" "string type" {kind} MediumInterface "m" "" Material "interface" Shape "sphere"'
        for kind in (
            '"homogeneous" "string preset" "Coke"',
            '"uniformgrid" "integer nz" 2 "float density" [1 3] "float temperature" [900 2000]',
            '"rgbgrid" "rgb sigma_s" [1 2 3] "rgb sigma_a" [1 1 1] "rgb Le" [1 1 1]',
            '"cloud" "float density" 2',
            '"nanovdb" "string filename" "a.nvdb"',
        )
    ),
]

SPECTRUM = "# nanometres\n400 0.1\n550 1\n700 .5\n"
PATTERNS = ["L .* E", "[PF] B+ W? V .* E", "L (.* [DV] | [DV] .*) D E | K E"]
PLANS = [
    "auto",
    "2*hourglass+meridian,path",
    "both-ways,splat,path",
    "curve-trio",
    "surface-sheet, grid",
]
OPTIONS = [
    '--set\nshapes.0.center=[0, 1, 0]\n--set=media.fog.g=.5\n--set\nlights.1={"type": "spot"}',
    "--spp\n4\n--resolution\n8x6\n--seed\n3\n--noise\n1%\n--background\n#112233\n--transparent",
    '--set\nframes=[{"camera.fov": 9}, {"shapes.0": {"radius": 2}}]\n--frames\n1-2',
]
PART = """sheaf:part={}
sheaf:partFormat=1
sheaf:partWeight=2.5
sheaf:partLook=1 1 0 0 0 .5 .5 .5
sheaf:samples=4
sheaf:noise=0.1
sheaf:cover.A
variance.R
"""
