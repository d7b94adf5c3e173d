CXXFLAGS = -O2 -std=c++20 -Wall -pthread
GRPC_FLAGS = $(shell pkg-config --cflags grpc++ protobuf) -Igenerated
GRPC_LIBRARIES = $(shell pkg-config --libs grpc++ protobuf)
OBJECTS = $(patsubst %.cpp,%.o,$(wildcard *.cpp)) generated/referee.pb.o generated/referee.grpc.pb.o

bot: $(OBJECTS)
	$(CXX) $(CXXFLAGS) -o $@ $^ $(GRPC_LIBRARIES)

%.o: %.cpp $(wildcard *.hpp *.h)
	$(CXX) $(CXXFLAGS) -c -o $@ $<

# gRPC's headers are slow to optimise, and no thinking happens in these files.
client.o: client.cpp client.hpp alternator.hpp generated/referee.pb.cc
	$(CXX) $(CXXFLAGS) -O0 $(GRPC_FLAGS) -c -o $@ $<

generated/%.o: generated/%.cc
	$(CXX) $(CXXFLAGS) -O0 $(GRPC_FLAGS) -c -o $@ $<

generated/referee.grpc.pb.cc: generated/referee.pb.cc ;

# The tag marks the folder as build output, which keeps it out of a submission.
generated/referee.pb.cc: referee.proto
	mkdir -p generated
	touch generated/CACHEDIR.TAG
	protoc --cpp_out=generated --grpc_out=generated \
		--plugin=protoc-gen-grpc="$$(command -v grpc_cpp_plugin)" $<

clean:
	rm -rf bot *.o generated

.PHONY: clean
