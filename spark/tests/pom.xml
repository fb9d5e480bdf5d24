<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rhumb</groupId>
    <artifactId>rhumb-spark</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rhumb-spark-tests</artifactId>

  <properties>
    <test.skip.plain>true</test.skip.plain>
    <test.skip.servers>${skipTests}</test.skip.servers>
    <test.tag/>
    <test.classes>4</test.classes>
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
      <artifactId>rhumb-spark-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Only so that its jar is built first. -->
    <dependency>
      <groupId>rhumb</groupId>
      <artifactId>rhumb-spark-4.1</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Only so that its tests end first: two such suites at once would starve each other. -->
    <dependency>
      <groupId>rhumb</groupId>
      <artifactId>rhumb-e2e</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The tests run the jars, so they wait until those are packaged. -->
          <execution>
            <id>with-servers</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
