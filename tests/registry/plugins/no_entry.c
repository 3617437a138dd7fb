const int some_other_library = 1;
