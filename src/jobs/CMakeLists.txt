moduli_sources(HOST checkpoint_files.cpp checkpoint_format.cpp supervisor.cpp)
