"""Within Blender: installs the add-on and renders. Takes -- ZIP BUILD."""

import json
import math
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import unittest
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import bpy

sys.modules["numpy"] = None  # Debian's Blender may have none
sys.path.insert(0, str(Path(__file__).parent))
import stage  # noqa: E402
from cases import CASES, DIFFUSE, GLASS, SPOT, sky  # noqa: E402
from stage import FOLDER, Node, assign, render, report  # noqa: E402

ARCHIVE, BUILD = map(Path, sys.argv[sys.argv.index("--") + 1 :])
stage.install(ARCHIVE)
from sheaf import engine, panels, passes, pictures, program, roster  # noqa: E402
from sheaf.job import Job  # noqa: E402
from sheaf.viewport import Viewport  # noqa: E402

ODD_NAME = '../"a\\ %s\n$(b)é'


def glass_in_fog():
    scene = stage.begin((24, 16), fov=50)
    sky(None, Node("VolumeScatter", 1, 0.05))
    stage.floor(height=-2)
    stage.ball(GLASS).sheaf.exact_ball = True
    stage.lamp("SPOT", (0, 0, 4), energy=500, **SPOT)
    return scene


def drop_in(fixture):
    (folder := FOLDER / "plugins").mkdir(exist_ok=True)
    shutil.copy(BUILD / f"test_plugins/{fixture}.so", folder)
    bpy.context.preferences.addons["sheaf"].preferences.plugins = str(folder)


class Addon(unittest.TestCase):
    def assert_near(self, value, expected, share):
        self.assertAlmostEqual(value / expected, 1, delta=share)

    def test_lamps_meet_closed_forms(self):
        for kind, irradiance in ("SUN", 10), ("POINT", 10 / (4 * math.pi * 9)):
            stage.begin((4, 4), fov=1)
            stage.floor()
            stage.lamp(kind, energy=10)
            self.assert_near(render().mean(), 0.5 * irradiance / math.pi, 0.005)
            self.assertEqual(report(), "")

    def test_scenes_agree_with_cycles(self):
        names = (
            "Spot light with a radius",
            "Area light, scaled rectangle",
            "Principled",
            "Image, packed and rotated",
            "Image, generated, through a ramp",
            "World HDRI, rotated",
            "Fog cube around everything, under a sun",
            "Camera with shift and a vertical sensor",
            "Render region",
            "Lamps in view, one of them a hidden mesh",
        )
        for name in names:
            with self.subTest(name):
                CASES[name]()
                ours, theirs = render("SHEAF", 48), render("CYCLES", 48)
                self.assertEqual(
                    (ours.width, ours.height), (theirs.width, theirs.height)
                )
                for channel in range(4):
                    self.assert_near(ours.mean(channel), theirs.mean(channel), 0.02)
                self.assert_near(
                    ours.mean(box=(0, 0.5, 0.5, 1)),
                    theirs.mean(box=(0, 0.5, 0.5, 1)),
                    0.03,
                )
                self.assertEqual(report(), "")

    def test_light_passes_sum_to_the_image(self):
        scene, layer = glass_in_fog(), bpy.context.view_layer
        for each in passes.ALL:
            setattr(*each.owner_and_switch(layer), True)
        output = assign(
            scene.render, engine="SHEAF", filepath=str(FOLDER / "passes.exr")
        )
        assign(
            output.image_settings,
            file_format="OPEN_EXR_MULTILAYER",
            color_depth="32",
            exr_codec="NONE",
        )
        scene.sheaf.passes = 8
        bpy.ops.render.render(write_still=True)
        channels = pictures.read_exr(Path(output.filepath)).channels
        light = {
            each.name: sum(channels[f"ViewLayer.{each.name}.G"])
            for each in passes.LIGHT
        }
        self.assertGreater(light["Caustics"], 0.02 * sum(light.values()))
        self.assert_near(
            sum(light.values()), sum(channels["ViewLayer.Combined.G"]), 1e-4
        )
        self.assert_near(
            channels["ViewLayer.Depth.Z"][8 * 24 + 12], math.hypot(6, 2) - 1, 0.01
        )
        self.assertEqual(channels["ViewLayer.Depth.Z"][-1], 1e10)

    def test_an_exported_scene_renders_the_same(self):
        glass_in_fog()
        cube = stage.primitive(
            "cube",
            Node(
                "BsdfDiffuse",
                Node("TexImage", image=stage.image(lambda u, v: (u, v, 0, 1), (4, 4))),
            ),
            location=(2, 0, 0),
        )
        cube.name = cube.active_material.name = bpy.data.images[0].name = ODD_NAME
        cube.modifiers.new("Only in renders", "SUBSURF").show_viewport = False
        shown = render(samples=4)
        bpy.ops.sheaf.export(filepath=str(FOLDER / "my scene"))
        self.assertEqual(len(bpy.data.scenes), 1)
        shapes = json.loads((FOLDER / "my scene.json").read_text())["shapes"]
        self.assertEqual([shape["type"] for shape in shapes].count("sphere"), 1)
        command = [
            BUILD / "sheaf",
            "render",
            FOLDER / "my scene.json",
            "-q",
            "-o",
            FOLDER / "again.exr",
        ]
        subprocess.run(command, check=True)
        self.assertEqual(stage.Picture(FOLDER / "again.exr").pixels, shown.pixels)

    def test_what_is_not_carried_is_named(self):
        stage.begin((8, 8)).camera.data.clip_start = 2
        sky(1, Node("VolumeScatter", 1, 0.1))
        stage.lamp("POINT")
        stage.floor(Node("BsdfToon", Node("TexNoise"))).active_material.name = ODD_NAME
        stage.place(bpy.data.volumes.new("Cloud"))
        bpy.context.view_layer.use_pass_mist = True
        render(samples=1)
        for words in (
            "Clip Start",
            "Fog Extent",
            "Noise Texture",
            "Toon",
            '"Cloud": volume',
            "Mist",
            "%s?$(b)é",
        ):
            self.assertIn(words, report())

    def test_holdouts_are_those_of_the_rendered_layer(self):
        scene = stage.begin((4, 4))
        sky(1)
        scene.collection.children.link(group := bpy.data.collections.new("Group"))
        scene.collection.objects.unlink(floor := stage.floor())
        group.objects.link(floor)
        seen = scene.view_layers.new("Other").layer_collection.children["Group"]
        for holdout in True, False:
            assign(seen, holdout=holdout, indirect_only=not holdout)
            render(samples=1)
            self.assertIn("holdouts and indirect-only", report())
        scene.view_layers.new("Last")
        render(samples=1)
        self.assertEqual(report().count("holdouts and indirect-only"), 1)
        assign(seen, indirect_only=False)
        render(samples=1)
        self.assertNotIn("holdouts and indirect-only", report())

    def test_a_pass_reaches_the_compositor_of_its_own_scene(self):
        stage.begin()
        other = assign(bpy.data.scenes.new("Other"), use_nodes=True)
        other.render.engine = "SHEAF"
        node = assign(other.node_tree.nodes["Render Layers"], scene=other)
        other.view_layers[0].sheaf.caustics = True
        self.assertIn("Caustics", node.outputs)

    def test_a_blender_that_mpi_started_renders_alone(self):
        stage.begin((4, 4))
        sky(1)
        with mock.patch.dict(os.environ, PMI_SIZE="2"):
            self.assert_near(render(samples=1).mean(), 1, 1e-4)

    def test_a_large_image_is_shown_while_it_renders(self):
        scene = {"version": 1, "film": {"width": 640, "height": 480}}
        scene |= {"lights": [{"type": "environment"}], "render": {"time": 60}}
        with closing(Job(program.Program(), scene, FOLDER, 1)) as job:
            while job.runs() and not (picture := job.glimpse()):
                time.sleep(0.02)
        self.assertEqual(len(picture.channels["B"]), 640 * 480)
        self.assert_near(min(picture.channels["B"]), 1, 1e-4)

    def test_a_fog_extent_lets_the_sky_in(self):
        scene = stage.begin((4, 4), eye=(0, -1, 0), fov=1)
        sky(1, Node("VolumeAbsorption", 0, 0.25))
        scene.world.sheaf.fog_extent = 3
        self.assert_near(render().mean(), math.exp(-1), 0.01)

    def test_a_dropped_in_strategy_takes_parameters_and_stops_on_request(self):
        scene = glass_in_fog()
        drop_in("dawdle")
        bpy.ops.sheaf.choose(strategy="dawdle")
        setattr(scene.sheaf_parameters, roster.key_of("dawdle", "radiance"), 0.25)
        shown, show = [], engine.Engine.show

        def watch(self, picture, layer):
            show(self, picture, layer)
            shown.append(picture.channels["R"][0])
            if len(shown) == 2:
                os.kill(os.getpid(), signal.SIGINT)

        if not bpy.app.binary_path:  # the module bpy has no Ctrl-C
            return self.assert_near(render(samples=1).mean(), 0.25, 1e-4)
        scene.render.engine, scene.sheaf.passes = "SHEAF", 10**6
        with mock.patch.object(engine.Engine, "show", watch):
            bpy.ops.render.render()
        self.assertGreater(len(shown), 2)
        self.assert_near(shown[0], 0.25, 1e-4)
        self.assert_near(shown[-1], 0.25, 1e-4)

    def test_the_viewport_follows_edits_and_keeps_other_meshes(self):
        stage.begin()
        sky(1)
        cube, viewport = stage.primitive("cube", Node("Emission", 1, 3)), Viewport()
        view = {
            "camera": {"from": [0, 0, 5], "fov": 1},
            "film": {"width": 4, "height": 4},
        }

        def update(scene, depsgraph):
            viewport.update(SimpleNamespace(space_data=None), depsgraph)

        def seen():
            bpy.context.view_layer.update()
            viewport.wanted = viewport.scene | view
            while viewport.poll() and (viewport.jobs or viewport.drafting):
                self.assertEqual(threading.active_count(), 1)  # Blender allows no more
                time.sleep(0.01)
            return round(viewport.picture.channels["R"][0], 3), viewport.scene[
                "shapes"
            ][0]["file"]

        bpy.app.handlers.depsgraph_update_post.append(update)
        cube.location.x = 0.5
        self.assertEqual(seen(), (3, "1.ply"))
        cube.location.x = 2
        self.assertEqual(seen(), (1, "1.ply"))
        cube.modifiers.new("Array", "ARRAY").relative_offset_displace[0] = -1
        self.assertEqual(seen(), (3, "2.ply"))
        bpy.app.handlers.depsgraph_update_post.remove(update)
        folder, viewport = viewport.folder, None
        self.assertFalse(folder.exists())

    def test_the_panels_for_materials_lights_and_the_world_are_there(self):
        self.assertLessEqual(
            panels.EEVEE_PANELS, {each.__name__ for each in panels.borrowed()}
        )

    def test_a_refusal_or_a_crash_is_an_error(self):
        scene = glass_in_fog()
        drop_in("faulty_walkers")
        for plan, words in (
            ("--plugins=x", "plugins=x"),
            ("crashes", "died of signal 11"),
        ):
            scene.sheaf.plan = plan
            with self.assertRaisesRegex(RuntimeError, words):
                render()

    def test_the_bundle_needs_only_the_c_runtime(self):
        libraries = {"LD_LIBRARY_PATH": str(program.BUNDLE / "libraries")}
        listing = subprocess.check_output(
            ["/usr/bin/ldd", *program.BUNDLE.rglob("*.so*")], env=libraries, text=True
        )
        foreign = {
            line.split()[0]
            for line in listing.splitlines()
            if "=>" in line and str(program.BUNDLE) not in line
        }
        self.assertLessEqual(
            foreign, {"libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1"}
        )


def save_animation():
    bpy.context.preferences.addons["sheaf"].preferences.plugins = ""
    scene = stage.begin((8, 8))
    sky()
    thing = stage.primitive("cube", DIFFUSE)
    for frame in 1, 2:
        assign(thing, location=(frame, 0, 0)).keyframe_insert("location", frame=frame)
    assign(scene.render, use_motion_blur=True).image_settings.file_format = "BMP"
    bpy.ops.wm.save_as_mainfile(filepath=str(Path.home() / "moving.blend"))
    bpy.ops.wm.save_userpref()


if not unittest.main(argv=["addon_test"], exit=False).result.wasSuccessful():
    sys.exit(1)
save_animation()
