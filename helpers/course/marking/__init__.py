"""What a class's folder imports by name when nbgrader marks in it. publius/class_folder.py writes one."""
