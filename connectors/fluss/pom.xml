<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rhumb</groupId>
    <artifactId>rhumb</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>rhumb-connector-fluss</artifactId>

  <dependencies>
    <dependency>
      <groupId>rhumb</groupId>
      <artifactId>rhumb-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.5.7-6</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.fluss</groupId>
      <artifactId>fluss-client</artifactId>
      <version>${fluss.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>rhumb</groupId>
      <artifactId>rhumb-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!--
        fluss-client's jar also holds SLF4J 1.7, RocksDB, LZ4 and Commons Lang under their own names, which would
        shadow Flink's. So only Fluss's own files go into this module's jar, unchanged.
      -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>take-the-client-alone</id>
            <phase>process-classes</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>fluss-client</includeArtifactIds>
              <includes>org/apache/fluss/**,META-INF/services/org.apache.fluss.*,META-INF/native/*,META-INF/NOTICE,META-INF/LICENSE,META-INF/*-LICENSE,META-INF/*-NOTICE</includes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
              <!-- Beside the files, so that deleting them also deletes the mark that they are there. -->
              <markersDirectory>${project.build.outputDirectory}/META-INF/unpacked</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
