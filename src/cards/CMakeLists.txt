add_executable(warpgauge_cards main.cpp)
target_link_libraries(warpgauge_cards PRIVATE cuda_headers ${CMAKE_DL_LIBS})
warpgauge_helper(warpgauge_cards)
