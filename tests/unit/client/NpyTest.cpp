//===- NpyTest.cpp - .npy files that numpy would not save -----------------===//

#include "client/mlird/tensors/Npy.h"
#include "client/mlird/tensors/NpyHeader.h"
#include "support/Bytes.h"

#include <gmock/gmock.h>

#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using testing::ElementsAre;
using testing::HasSubstr;

static absl::StatusOr<Tensor> readFrom(std::string_view content,
                                       const char *type) {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, createMemoryFile("npy"));
  MLIRD_RETURN_IF_ERROR(writeAll(file.get(), content));
  lseek(file.get(), 0, SEEK_SET);
  return readNpy(file.get(), *findElementType(type));
}

static std::string withHeader(const std::string &header) {
  return std::string("\x93NUMPY\1") + '\0' + char(header.size()) + '\0' +
         header;
}

TEST(NpyHeader, TakesOtherWritersSpellings) {
  for (const char *text :
       {"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }   \n",
        R"({"shape":(2,3,),"fortran_order":True,"descr":"<f4"})",
        "{ 'descr' : '<f4',\r\n\t'fortran_order': True, 'shape': (2L, 3L)}"}) {
    std::optional<NpyHeader> header = parseNpyHeader(text);
    ASSERT_TRUE(header) << text;
    EXPECT_EQ(header->descr, "<f4");
    EXPECT_TRUE(header->isFortranOrder);
    EXPECT_THAT(header->shape, ElementsAre(2, 3));
  }
}

TEST(NpyHeader, RefusesWhatItWouldHaveToGuess) {
  std::string start = "{'descr': '<f4', 'fortran_order': False";
  for (const char *rest :
       {"}", ", 'shape': (2, 3)", ", 'shape': (-1,)}", ", 'shape': (2 3)}",
        ", 'shape': (2.5,)}", ", 'shape': (99999999999999999999,)}",
        ", 'shape': (,)}", ", 'shape': (2,), 'shape': (3,)}",
        ", 'shape': (2,), 'more': 1}", ", 'shape': (2,)} x", ", 'shape"})
    EXPECT_FALSE(parseNpyHeader(start + rest)) << rest;
}

TEST(Npy, RefusesAFileThatEndsAnywhereElse) {
  Tensor tensor = {findElementType("int16"), {2, 2}, "abcdefgh"};
  std::string file = formatNpy(tensor);
  EXPECT_EQ(readFrom(file, "int16")->data, tensor.data);
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_FALSE(readFrom(file.substr(0, size), "int16").ok()) << size;
  EXPECT_FALSE(readFrom(file + "x", "int16").ok());
}

TEST(Npy, RefusesASizeThatOverflows) {
  std::string file = withHeader("{'descr': '<f4', 'fortran_order': False, "
                                "'shape': (4294967296, 4294967296)}");
  EXPECT_THAT(messageOf(readFrom(file, "float32").status()),
              HasSubstr("larger than this machine's memory"));
}

TEST(Npy, KeepsEveryValueOfANarrowFloat) {
  for (const char *name : {"bfloat16", "f8E4M3FN", "f8E5M2FNUZ", "f8E8M0FNU"}) {
    const ElementType &type = *findElementType(name);
    std::vector<float> values = listValues(type);
    Tensor all = *createTensor(type, {int64_t(values.size())});
    for (size_t bits = 0; bits < values.size(); ++bits)
      all.setBits(bits, bits);
    absl::StatusOr<Tensor> again = readFrom(formatNpy(all), name);
    ASSERT_TRUE(again.ok()) << name;
    for (size_t bits = 0; bits < values.size(); ++bits)
      if (std::isnan(values[bits]))
        ASSERT_TRUE(std::isnan(values[again->getBits(bits)])) << name;
      else
        ASSERT_EQ(again->getBits(bits), bits) << name;
  }
}
