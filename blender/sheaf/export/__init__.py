"""From Blender's evaluated scene to sheaf's."""
