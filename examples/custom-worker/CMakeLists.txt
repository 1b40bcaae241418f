cmake_minimum_required(VERSION 3.25)
project(acme LANGUAGES C CXX)

find_package(mlird REQUIRED COMPONENTS worker)
mlird_add_worker(acme-worker main.cpp Acme.cpp)
