<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rhumb</groupId>
    <artifactId>rhumb</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rhumb-e2e</artifactId>

  <properties>
    <!-- Any class here may use servers, with no tag. Whole jobs wait about as long as they work. -->
    <test.skip.plain>true</test.skip.plain>
    <test.skip.servers>${skipTests}</test.skip.servers>
    <test.tag/>
    <test.classes>4</test.classes>
    <test.heap>2g</test.heap>
  </properties>

  <dependencies>
    <dependency>
      <groupId>rhumb</groupId>
      <artifactId>rhumb-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>rhumb</groupId>
      <artifactId>rhumb-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
